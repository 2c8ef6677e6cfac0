import { expect, test } from '@jest/globals';
import { summarise } from '../../../src/drive/steps/report/summarise.js';
import { renderPull } from '../../../src/report/index.js';
import { command, driveProject } from '../../support/drive.js';

const undone = { item: { title: 'Use let', how: 'x' }, status: 'undone', reason: 'A test fails.\n$ npm test' };

test('items are told as kept or undone, and the headline is plain when none was kept', () => {
  expect(summarise([{ title: 'A', values: [[undone, { item: 'b', status: 'completed' }]] }])).toEqual({
    headline: 'Kept 1 of 2 changes, and undid 1.',
    sections: [{ title: 'A', lines: ['Undone: Use let. A test fails.', 'Kept: b'] }],
  });
  expect(summarise([{ title: 'A', values: [[undone], []] }]).headline).toMatch(/^No change was kept/);
  expect(summarise([{ title: 'A', values: [[]] }])).toEqual({
    headline: null,
    sections: [{ title: 'A', lines: ['None.'] }],
  });
});

test('the terminal and the page show a list in words, and its text stays text', async () => {
  const found = command('find', `echo '[{"title": "<img src=x>", "seen": ["a", "b"]}]'`);
  const sections = { title: 'Found', show: '{{steps.find.output}}' };
  const { text } = driveProject([found, { name: 'report', type: 'report', dependsOn: 'find', sections }]);
  expect((await text(['run', 'drive.yaml'])).stdout).toContain('Found\n- <img src=x>. Seen: a, b.\n');
  expect((await text(['status', 'latest', '--format', 'html'])).stdout).toContain(
    '<li>&#60;img src=x&#62;. Seen: a, b.',
  );
});

test("in a pull request, a summary's text closes no issue and calls nobody", () => {
  const summary = { headline: null, sections: [{ title: 'A', lines: ['fixes #1 @ann <img src=x>'] }] };
  const none = { scope: [], verifications: [], reviews: [], flags: [], notices: [] };
  const { body } = renderPull({ run: 'r', tree: 't', title: 'T', objective: 'O', summary, ...none });
  expect(body).toContain('## A\n\n- fixes');
  expect(body).not.toMatch(/fixes #1|@ann|(?<!\\)<img/);
});

test("a step's own summary is shown once, whether or not the report repeats it", async () => {
  const says = (name) => command(name, `printf '{"summary": "%s  it is"}' ${name}`, { output: { type: 'object' } });
  const sections = { title: 'Found', show: '{{steps.old.json.summary}}' };
  const { text } = driveProject([
    says('old'),
    says('new'),
    { name: 'report', type: 'report', dependsOn: 'old', sections },
  ]);
  expect((await text(['run', 'drive.yaml'])).stdout.match(/\w+(?= +it is)/g)).toEqual(['new', 'old']);
  const page = (await text(['status', 'latest', '--format', 'html'])).stdout;
  expect(page.match(/Summary of \w+/g)).toEqual(['Summary of new']);
});
