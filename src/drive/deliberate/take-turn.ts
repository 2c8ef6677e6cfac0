import { paragraphs } from '../../models/providers/provider.js';
import type { Shell } from '../../sandbox/shell.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { clip } from '../../system/words.js';
import { agentSpec } from '../agents/agent-spec.js';
import { AGENT_CLIS } from '../agents/clis/agent-clis.js';
import { askModel } from './ask-model.js';
import { askProgram } from './ask-program.js';
import type { Deliberation } from './deliberation.js';
import type { Speaker } from './events.js';
import { inSpareClone } from './in-spare-clone.js';
import { lookupTools } from './lookup-tools.js';
import { INSTRUCTIONS, describeHistory } from './prompts.js';
import { type ReplyFormat, readReply } from './replies.js';
import type { DeliberationTurn } from './turn.js';

const MOST_UNREADABLE = 3;

/** Tells one agent of the conversation so far, and gets its answer. */
export function takeTurn<Reply>(
  { run, step, sandbox, start, env, brief, context, transcript }: Deliberation,
  { role, round }: { role: Speaker; round: number },
  expected: ReplyFormat<Reply>,
): Promise<Reply> {
  const { log, signal } = context;
  const agent = step[role];
  const ask = `Reply with exactly one JSON object:\n${expected.form}`;
  let unreadable = 0;
  const turnIn = (shell: Shell): DeliberationTurn<Reply> => ({
    instructions: INSTRUCTIONS[role],
    brief,
    run: {
      agent,
      task: paragraphs(describeHistory(transcript.events), `This is round ${round} of ${step.rounds}.`, ask),
      shell,
      cwd: step.cwd,
      stepEnv: env,
      network: step.network,
      env: run.project.env,
      startDir: run.inputs.startDir,
      actions: lookupTools(role, context, transcript),
      log,
      signal,
    },
    async judge(text) {
      const reply = readReply(text, expected);
      if (reply !== null) return { accept: reply };
      await transcript.add({ type: 'unreadable', role, reply: clip(text, 32_000) });
      if (++unreadable < MOST_UNREADABLE) return { retry: `Your reply could not be read. ${ask}` };
      throw new StepFailure(`The ${role}, ${agent.name}, gave ${unreadable} unreadable replies. Choose another model.`);
    },
  });

  const spec = agentSpec(agent, run.project.env);
  return spec.provider === 'command' || AGENT_CLIS.has(spec.provider)
    ? inSpareClone({ run, sandbox, start, signal }, (shell) => askProgram(turnIn(shell)))
    : askModel(spec, turnIn(sandbox));
}
