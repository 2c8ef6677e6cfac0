// oxlint-disable jest/no-standalone-expect -- the rule does not know `testWith`
import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../../support/drive.js';
import { KEYS } from '../../../support/model-server.js';
import { slowTest } from '../../../support/tiers.js';
import { slowTestWith } from '../../../support/tools.js';
import { approve, call, conversationOf, object, plan, scriptedModels, servePage, write } from './support.js';

const LONG = 120_000;
const MODELS = [{ name: 'ann' }, { name: 'bob', differentFrom: 'ann' }];

function project(step, file = {}) {
  const own = { name: 'think', type: 'deliberate', proposer: 'ann', critic: 'bob', task: 'Pin the version.' };
  return driveProject([{ ...own, ...step }], { agents: MODELS, ...file });
}
const flagsOf = ({ report }) => report.flags.map(({ text }) => text);

test(
  'refusals, objections and errors reach the next proposal, and only approved plans run',
  async () => {
    const { host, url } = await servePage(`latest: 13.0.2 ${KEYS.openai}`);
    const fetches = [{ url }, { url, save_to: 'early' }].map((input) => ({ name: 'web_fetch', input }));
    const { seen, env } = await scriptedModels({
      proposer: [
        { calls: fetches },
        plan(write('refused'), call('fs.move', { from: 'a', to: 'b' }), write('../{{out}}'), write('key', KEYS.openai)),
        { text: 'Let me think.' },
        plan(write('rejected')),
        plan(call('fs.replace', { path: 'README.md', find: 'absent', replace: 'x' }), write('after')),
        plan(write('VERSION', '13.0.2')),
      ],
      critic: [{ calls: [fetches[0]] }, object('Name it VERSION.'), approve(), approve()],
    });
    const policy = { actions: ['fs.write', 'fs.replace', { type: 'web.fetch', allowed_domains: [host] }] };
    const { drive, repo } = project({ rounds: 4, needs: ['web.fetch', 'fs.write'] }, { policy });
    const result = await drive(undefined, env);
    expect(result).toMatchObject({ code: 0, report: { flags: [] } });
    expect(repo.git('diff', '--name-only', 'HEAD', result.report.result).trim()).toBe('VERSION');

    const [first, looked, second, , third, fourth] = seen.proposer;
    expect(first.tools.map(({ name }) => name)).toEqual(['read', 'list', 'grep', 'web_fetch']);
    expect(JSON.stringify(first.raw)).not.toMatch(/fs\.move|docker\.build/);
    expect(looked.toolResults.map(({ isError }) => isError)).toEqual([false, true]);
    expect(second.text).toMatch(/Action 2 \(fs.move\): This is refused[^]*Action 3 .*path[^]*Action 4 .*secret/);
    expect(seen.critic[0].text).toContain('This is round 2 of 4');
    expect(seen.critic[1].toolResults[0].output).toContain('13.0.2');
    expect(third.text).toContain('Name it VERSION.');
    expect(fourth.text).toMatch(/fs.replace failed.*\n.*README.md/);

    const lines = conversationOf(result.steps.think);
    expect(lines.at(-1)).toMatchObject({ version: 1, attempt: 1, type: 'ended', outcome: 'executed' });
    expect(JSON.stringify([lines, seen.critic.map(({ text }) => text)])).not.toContain(KEYS.openai);
  },
  LONG,
);

slowTest(
  'a resume keeps the count of rounds, and no agreement is flagged and not retried',
  async () => {
    const kill = () => (running.child.kill('SIGKILL'), { delay: Infinity });
    const same = plan(write('a'));
    const { seen, env } = await scriptedModels({
      proposer: [same, same],
      critic: [object('No.'), kill, object('Still no.')],
    });
    const { drive, spawnDrive } = project({ rounds: 2, maxIterations: 3, needs: ['fs.write'] });
    const running = spawnDrive(undefined, env);
    await running;
    const result = await drive(['resume', 'latest'], env);
    expect(result.steps.think).toMatchObject({
      status: 'failed',
      attempts: 1,
      reason: expect.stringContaining('Still no.'),
    });
    expect([seen.proposer.length, seen.critic.length]).toEqual([2, 3]);
    expect(flagsOf(result)).toEqual([expect.stringContaining('unchanged'), expect.stringContaining('needs fs.write')]);
  },
  LONG,
);

slowTest(
  'a step that times out reports it as a flag, with its conversation',
  async () => {
    const { env } = await scriptedModels({ proposer: [{ delay: Infinity }], critic: [] });
    const result = await project({ timeoutMs: 500 }).drive(undefined, env);
    expect(flagsOf(result)).toEqual(['The deliberation timed out.']);
    expect(conversationOf(result.steps.think).at(-1).outcome).toBe('timed-out');
  },
  LONG,
);

slowTest(
  'the diff guard judges an approved plan',
  async () => {
    const { env } = await scriptedModels({ proposer: [plan(write('src/a'), write('src-old/b'))], critic: [approve()] });
    const result = await project({ scope: ['src'] }).drive(undefined, env);
    expect(result.report.result).toBe(result.report.base);
    expect(result.steps.think.reason).toMatch(/diff guard[^]*src-old\/b/);
    expect(flagsOf(result)).toEqual([expect.stringContaining('no question')]);
  },
  LONG,
);

slowTest.each([
  [
    'sends the work back',
    { verification: { type: 'custom', value: 'false' }, onFailure: { backTo: 'first', rounds: 2 } },
    2,
  ],
  ['cannot be verified', { verification: { type: 'file_exists', value: 'out/a' } }, 1],
])(
  'a step that %s keeps its flags',
  async (_, step, count) => {
    const { env } = await scriptedModels({
      proposer: [plan(write('a')), plan(write('a'))],
      critic: [approve(), approve()],
    });
    const think = {
      name: 'think',
      type: 'deliberate',
      proposer: 'ann',
      critic: 'bob',
      task: 'Pin.',
      dependsOn: ['first'],
    };
    const file = { agents: MODELS, files: { out: { link: 'nowhere' } } };
    const result = await driveProject([command('first', 'true'), { ...think, ...step }], file).drive(undefined, env);
    expect(flagsOf(result)).toEqual(Array(count).fill(expect.stringContaining('no question')));
  },
  LONG,
);

slowTestWith('bwrap')(
  'programs run isolated, can look things up, and leave nothing behind',
  async () => {
    const { host, url } = await servePage('latest: 13.0.2');
    const script = `#!/bin/bash
prompt=$(cat); echo "$prompt"
[ -e README.md ] && [ ! -e litter ] && [ -z "$ANTHROPIC_API_KEY" ] || exit 1
touch litter ignored "$BUILD_DIR/litter" "$OUTSIDE/litter"
if [ "$REVIEW_SWARM_AGENT" = bob ]; then echo '${approve('Is it current?').text}'
elif [[ $prompt = *'latest: 13.0.2'* ]]; then echo '${plan(write('VERSION', '13.0.2')).text}'
else rm litter; echo '${JSON.stringify({ lookup: [call('web.fetch', { url })] })}'; fi`;
    const { drive, repo, word } = project(
      { verification: { type: 'custom', value: '[ ! -e ignored ] && [ ! -e "$BUILD_DIR/litter" ]' } },
      {
        agents: ['ann', 'bob'].map((name) => ({ name, model: 'command:agent.sh' })),
        files: { 'agent.sh': { executable: script }, '.gitignore': 'ignored\n' },
        sandbox: { isolation: 'bubblewrap' },
        policy: { actions: ['fs.write', { type: 'web.fetch', allowed_domains: [host] }] },
      },
    );
    const { report } = await drive(undefined, { ANTHROPIC_API_KEY: KEYS.anthropic });
    expect(report).toMatchObject({ reason: null, status: 'completed', flags: [] });
    expect(repo.git('diff', '--name-only', 'HEAD', report.result).trim()).toBe('VERSION');
    expect(word('litter')).toBeNull();
  },
  LONG,
);
