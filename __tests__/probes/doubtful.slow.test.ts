// Kinds of firing that real history showed not to be worth a concern. Each stands beside the case that is.
import { expect, test } from '@jest/globals';
import { createRepo, linesOf } from '../support/repo.js';
import { runReview } from '../../src/review/run-review.js';
import { planOf } from '../support/review.js';

async function severityOf(rule, ...commits) {
  const rules = 'rules: { history/undoes-fix: concern, maintainability/complexity: concern }\n';
  const repo = createRepo({ '.review-swarm/config.yaml': rules });
  for (const [message, files] of commits) repo.commit(message, files);
  const { lenses } = await runReview(await planOf(repo));
  return lenses.flatMap(({ findings }) => findings).find((finding) => finding.rule.endsWith(rule))?.severity;
}

test.each([
  ['guide.md', 'note'],
  ['guide.js', 'blocker'],
])('bringing %s back after a revert with no reason is a %s', async (path, severity) => {
  const [gone, back] = [{ [path]: '' }, { [path]: linesOf(6) }];
  expect(
    await severityOf('reintroduces-revert', ['Start', gone], ['Add', back], ['Revert "Add"', gone], ['Again', back]),
  ).toBe(severity);
});

test.each([
  ['Fix the shutdown', 'note'],
  ['Tidy up', 'concern'],
])('undoing a fix among new code in "%s" is a %s', async (subject, severity) => {
  const file = (call, more = '') => ({ 'poll.js': `open(socket);\n${call}\nclose(socket);\n${linesOf(8)}${more}` });
  const [old, fixed] = ['pollForever(socket);', 'pollIfWanted(socket);'];
  const history = [
    ['Poll', file(old)],
    ['Fix a busy loop', file(fixed)],
    [subject, file(old, linesOf(4, 'gate'))],
  ];
  expect(await severityOf('undoes-fix', ...history)).toBe(severity);
});

test.each([
  [['a/Makefile.inc', 'b/Makefile.am'], 'note'],
  [['a/routes.js', 'b/client.js'], 'concern'],
])('leaving out one of %j is a %s', async ([one, other], severity) => {
  const both = Array.from({ length: 12 }, (_, i) => [
    `Add ${i}`,
    { [one]: linesOf(i + 1), [other]: linesOf(i + 1, 'b') },
  ]);
  const config = ['Configure', { '.review-swarm/config.yaml': 'rules:\n  history/missed-companion: concern\n' }];
  expect(await severityOf('missed-companion', config, ...both, ['Add more', { [one]: linesOf(13) }])).toBe(severity);
});

test.each([
  ['the old branches', 'note', 'old'],
  ['new branches', 'concern', 'other'],
])('a guard around %s is a %s', async (_, severity, name) => {
  const branches = (prefix, indent) =>
    Array.from({ length: 14 }, (_, i) => `${indent}if (${prefix}${i}) run(${i});\n`).join('');
  const [before, after] = [
    `function act() {\n${branches('old', '  ')}}\n`,
    `function act() {\n  if (enter()) {\n${branches(name, '    ')}  }\n}\n`,
  ];
  expect(await severityOf('complexity', ['Act', { 'act.js': before }], ['Guard', { 'act.js': after }])).toBe(severity);
});
