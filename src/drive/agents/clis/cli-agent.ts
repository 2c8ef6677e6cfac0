import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Agent,
  type AgentCli,
  type ModelSpec,
  ModelUnavailable,
  asOutsideFault,
  modelName,
  openAgent,
  paragraphs,
  parseEvents,
  readAgent,
} from '../../../models/index.js';
import { type Log, StepFailure } from '../../../sandbox/index.js';
import { type Environment, MASK, UserError, clip, waitOut } from '../../../system/index.js';
import { type AgentAttempt, type AgentKind, type AgentOutcome, execInStep } from '../agent-kind.js';
import { modelPatience } from '../open-model.js';
import { type ReportedRequest, followUsage } from './follow-usage.js';

/** What an agent CLI needs, beyond what a review does, to change files inside a sandbox. */
interface SandboxedCli {
  cli: AgentCli;
  family: string;
  /** The variables that may hold its credential for this model. */
  credentials(model: string): string[];
  /** The variable that names its folder of settings. It gets a new one for each attempt. */
  folderVariable?: string;
  /** Null if it has no credential. `env` holds the user's folders and this CLI's own variables. */
  grant(env: Environment, model: string): CliGrant | null;
  /** What one of its events adds to the step's log. */
  describe(event: unknown): string[];
  /** Absent if it reports its usage only when it ends. */
  requestIn?(event: unknown): ReportedRequest | null;
}

interface CliGrant {
  /** These let it work without asking, and switch off its own sandbox, which cannot start inside ours. */
  args: string[];
  env?: Record<string, string>;
  /** A copy of the user's login, for its folder of settings. */
  login?: { file: string; content: object };
}

const AFTER_OUTAGE = 'An outage cut your last session on this task short. Whatever it changed is still in place.';

export function cliAgent(cli: SandboxedCli): AgentKind {
  return {
    runs: 'cli',
    budgetGap: cli.requestIn
      ? undefined
      : `${cli.cli.program} reports its tokens only when it ends, so one attempt can go far over, and one that is cut short is not counted.`,
    family: () => cli.family,
    credentials: ({ model }) => cli.credentials(model),
    check: (spec, { env }) => openCli(cli, spec, env),
    run: (spec, attempt) =>
      waitOut(modelPatience(attempt), (isRepeat) =>
        runCliAgent(cli, spec, isRepeat ? { ...attempt, task: paragraphs(attempt.task, AFTER_OUTAGE) } : attempt),
      ),
  };
}

const LONGEST_LOGGED = 2000;

/** The CLI runs inside the sandbox, with its own credential for as long as it runs. */
async function runCliAgent(sandboxed: SandboxedCli, spec: ModelSpec, run: AgentAttempt): Promise<AgentOutcome> {
  const { agent, args, env, login, readable, secrets } = await openCli(sandboxed, spec, run.env);
  if (!run.network) {
    throw new StepFailure(
      `${agent.name} calls its model from inside the sandbox, which \`network: false\` forbids. ` +
        'Remove that, or use an API model, which the runner calls from outside.',
    );
  }
  const mask = (text: string): string => secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  const say = (text: string): void => run.log(`${clip(mask(text), LONGEST_LOGGED)}\n`);
  const input = `${paragraphs(run.agent.role, run.task)}\n`;
  const meter = await run.meter.admit(agent.name, input);
  const follow = followUsage(meter);
  const folder = await mkdtemp(join(run.shell.scratchDir, 'agent-'));
  try {
    if (login) await writeFile(join(folder, login.file), JSON.stringify(login.content), { flag: 'wx', mode: 0o600 });
    const { code, stdout, stderr } = await execInStep(run, [agent.path, ...args], {
      input,
      env: sandboxed.folderVariable ? { ...env, [sandboxed.folderVariable]: folder } : env,
      readable,
      log: byLine(say),
      onStdout: byLine((line) => {
        for (const event of parseEvents(line)) {
          sandboxed.describe(event).filter(Boolean).forEach(say);
          follow(sandboxed.requestIn?.(event));
        }
      }),
    });
    const printed = { code, stdout: Buffer.from(mask(stdout)), stderr: mask(stderr), truncated: false };
    const { text, usage, error } = readAgent(agent, input, printed);
    meter.count(usage);
    if (error instanceof ModelUnavailable) throw asOutsideFault(error);
    if (error) throw new StepFailure(error.message, { cause: error });
    return { output: text, code, ran: { code }, usage };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

interface OpenCli extends Required<Pick<CliGrant, 'args' | 'env'>>, Pick<CliGrant, 'login'> {
  agent: Agent;
  /** The files that its variables name. */
  readable: string[];
  /** The values of its credential, which the runner's own masking may not know. */
  secrets: string[];
}

const NAMES_A_PATH = /(_FILE|_CREDENTIALS|_CERTIFICATE|^OPENCODE_CONFIG(_DIR)?)$/;
const SECRET_NAME = /key$|token$|secret|^(access|refresh)$/i;
const SHORTEST_SECRET = 12;

/** Finds the program and its credential, and starts nothing. What is missing is a `UserError`. */
async function openCli(sandboxed: SandboxedCli, spec: ModelSpec, runnerEnv: Environment): Promise<OpenCli> {
  const { cli } = sandboxed;
  const agent = await openAgent(cli, { name: modelName(spec), model: spec.model, env: runnerEnv });
  const grant = sandboxed.grant(agent.env, spec.model);
  if (!grant) {
    throw new UserError(
      `${agent.name} has no credential that a sandbox can be given: a keychain is out of its reach. ${cli.login}`,
    );
  }
  const own = cli.variables(spec.model, runnerEnv);
  const kept = Object.entries(agent.env).flatMap(([name, value = '']): [string, string][] =>
    name !== sandboxed.folderVariable && (own.test(name) || name in cli.quiet) ? [[name, value]] : [],
  );
  const env: Record<string, string> = { ...Object.fromEntries(kept), ...grant.env, NO_COLOR: '1' };
  return {
    agent,
    args: [...cli.args(spec.model), ...grant.args],
    env,
    login: grant.login,
    readable: kept.flatMap(([name, value]) => (NAMES_A_PATH.test(name) && value.startsWith('/') ? [value] : [])),
    secrets: secretsIn(JSON.stringify([env, grant.login]) + env.OPENCODE_AUTH_CONTENT),
  };
}

function secretsIn(json: string): string[] {
  return [...json.matchAll(/"(\w+)":\s*"([^"\\]+)"/g)].flatMap(([, name = '', value = '']) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? [value] : [],
  );
}

const LONGEST_LINE = 1024 * 1024;

/** Passes on whole lines, without their breaks. One that is too long to hold is dropped. */
function byLine(onLine: (line: string) => void): Log {
  let pending: string | null = '';
  return (text) => {
    for (const [i, part] of text.split('\n').entries()) {
      if (i > 0) {
        if (pending) onLine(pending);
        pending = '';
      }
      pending = pending === null || pending.length + part.length > LONGEST_LINE ? null : pending + part;
    }
  };
}

/** Null if there is no such file, or it is not a JSON object. */
export function readLogin(folder: string | undefined, file: string): Record<string, unknown> | null {
  try {
    const content: unknown = folder ? JSON.parse(readFileSync(join(folder, file), 'utf8')) : null;
    return typeof content === 'object' && content !== null ? { ...content } : null;
  } catch {
    return null;
  }
}

export function inHome({ HOME }: Environment, path: string): string | undefined {
  return HOME && join(HOME, path);
}
