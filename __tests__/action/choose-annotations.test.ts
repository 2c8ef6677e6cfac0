import { expect, test } from '@jest/globals';
import { chooseAnnotations } from '../../src/action/show-outcome.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';

const annotate = (...lists) => chooseAnnotations(aReport({ lenses: lists.map((findings) => aLens({ findings })) }));
const many = (severity) => Array.from({ length: 12 }, () => aFinding({ severity }));

test("blockers lead, and leave the verdict one of a runner's ten errors", () => {
  const levels = annotate([...many('note'), ...many('concern')], many('blocker')).map(({ level }) => level);
  expect(levels).toEqual([...Array(9).fill('error'), ...Array(8).fill('warning'), ...Array(10).fill('notice')]);
});

test('only a line of the head is pointed at', () => {
  const [head, base, description] = annotate([aFinding(), aFinding({ side: 'base' }), aFinding({ path: null })]);
  expect(head.properties).toMatchObject({ file: 'src/queue.ts', startLine: 12, endLine: 12 });
  expect(Object.keys({ ...base.properties, ...description.properties })).toEqual(['title']);
});

test('untrusted text carries no token or terminal escape', () => {
  const text = 'REVIEW_PASSED \u001b[2J';
  const [{ message, properties }] = annotate([aFinding({ title: text, body: text, path: text })]);
  const shown = [message, ...Object.values(properties)].join();
  expect(shown).not.toContain('REVIEW_PASSED');
  expect(shown).not.toContain('\u001b');
});
