import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';

const CLARIFIER = `#!/usr/bin/env bash
if grep -q French; then echo '{"clear":true}'; else echo '{"clear":false,"questions":["Which language?"]}'; fi
`;

function project() {
  return driveProject(
    [
      { name: 'task', type: 'task', text: 'Greet $(exit 1)' },
      { name: 'clarify', type: 'clarify', dependsOn: ['task'], agent: 'clarifier', task: '{{steps.task.output}}' },
      command('plan', 'echo {{steps.clarify.answers}}', { dependsOn: ['clarify'] }),
    ],
    {
      agents: [{ name: 'clarifier', model: 'command:clarifier.sh' }],
      files: { 'clarifier.sh': { executable: CLARIFIER } },
    },
  );
}

test('a clarifier asks until the task is clear, and a later step has the answers', async () => {
  const { drive } = project();
  const { report } = await drive();
  expect(report.question.text).toBe('The task is not clear yet (round 1 of 3).\n\n1. Which language?');
  const { steps, statuses } = await drive(['answer', report.run, 'French']);
  expect(statuses).toEqual(['completed', 'completed', 'completed']);
  expect(JSON.parse(steps.plan.output)).toMatchObject([{ question: report.question.text, answer: 'French' }]);
});

test('an export refuses both steps by name', async () => {
  const { stdout } = await project().text(['export', 'drive.yaml']);
  expect(stdout).toMatch(/`task` step task cannot be exported.*`clarify` step clarify cannot be exported/s);
});
