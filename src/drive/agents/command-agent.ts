import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { noUsage, paragraphs } from '../../models/index.js';
import { UserError, isProgram } from '../../system/index.js';
import { type AgentAttempt, type AgentKind, type AgentOutcome, execInStep } from './agent-kind.js';

/** `command:PATH`: any program. */
export const commandAgent: AgentKind = {
  runs: 'program',
  budgetGap: 'a `command:` program does not report its tokens, so they are not counted.',
  family: () => null,
  credentials: () => [],
  check: async ({ model }, { startDir }) => findCommand(model, startDir),
  run: ({ model }, attempt) => runCommandAgent(model, attempt),
};

/** The prompt goes to the program's standard input, and its standard output is the step's output. */
async function runCommandAgent(path: string, run: AgentAttempt): Promise<AgentOutcome> {
  const program = findCommand(path, run.startDir);
  await run.meter.admitUncounted();
  const { code, stdout } = await execInStep(run, [program], {
    input: `${paragraphs(run.agent.role, run.task)}\n`,
    env: { REVIEW_SWARM_AGENT: run.agent.name },
    readable: [program],
    log: run.log,
  });
  return { output: stdout, code, ran: { code }, usage: noUsage() };
}

/** The real path of the program in `command:PATH`. */
function findCommand(path: string, startDir: string): string {
  const program = resolve(startDir, path);
  if (isProgram(program)) return realpathSync(program);
  throw new UserError(
    existsSync(program)
      ? `command:${path} cannot run: ${program} is not an executable file. Name a program, or run chmod +x on it.`
      : `command:${path} cannot run: ${program} does not exist. Give the path of a program, with no arguments.`,
  );
}
