import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEvents } from '../../../models/agents/events.js';
import { readAgent } from '../../../models/agents/read-agent.js';
import type { ModelSpec } from '../../../models/model-spec.js';
import { paragraphs } from '../../../models/providers/provider.js';
import { StepFailure } from '../../../sandbox/step-failure.js';
import { MASK } from '../../../system/secrets/mask-secret-file.js';
import { clip } from '../../../system/words.js';
import { type AgentAttempt, type AgentOutcome, execInStep } from '../agent-run.js';
import { byLine } from './by-line.js';
import { openCli } from './open-cli.js';
import type { SandboxedCli } from './working-cli.js';

const LONGEST_LOGGED = 2000;

/** The CLI runs inside the sandbox, with its own credential for as long as it runs. */
export async function runCliAgent(working: SandboxedCli, spec: ModelSpec, run: AgentAttempt): Promise<AgentOutcome> {
  const { agent, args, env, login, readable, secrets } = await openCli(working, spec, run.env);
  if (!run.network) {
    throw new StepFailure(
      `${agent.name} calls its model from inside the sandbox, which \`network: false\` forbids. ` +
        'Remove that, or use an API model, which the runner calls from outside.',
    );
  }
  const mask = (text: string): string => secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  const say = (text: string): void => run.log(`${clip(mask(text), LONGEST_LOGGED)}\n`);
  const input = `${paragraphs(run.agent.role, run.task)}\n`;
  const folder = await mkdtemp(join(run.shell.scratchDir, 'agent-'));
  try {
    if (login) await writeFile(join(folder, login.file), JSON.stringify(login.content), { flag: 'wx', mode: 0o600 });
    const { code, stdout, stderr } = await execInStep(run, [agent.path, ...args], {
      input,
      env: working.folderVariable ? { ...env, [working.folderVariable]: folder } : env,
      readable,
      log: byLine(say),
      onStdout: byLine((line) =>
        parseEvents(line)
          .flatMap((event) => working.describe(event))
          .filter(Boolean)
          .forEach(say),
      ),
    });
    const printed = { code, stdout: Buffer.from(mask(stdout)), stderr: mask(stderr), truncated: false };
    const { text, usage, error } = readAgent(agent, input, printed);
    if (error) throw new StepFailure(error.message, { cause: error });
    return { output: text, code, usage };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
