import { paragraphs } from '../../models/providers/provider.js';
import type { ActionCall } from '../../sandbox/prepare/preparation.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { messageOf } from '../../system/errors.js';
import { clip, clipStart } from '../../system/words.js';
import { toolName } from '../actions/allowed-actions.js';
import { runAgent } from '../agents/run-agent.js';
import { openToolbox } from '../agents/tools/open-toolbox.js';
import { NEEDS_A_PERSON, NO_QUESTION } from '../steps/step-kind.js';
import { LOOKUP, readReply } from './replies.js';
import { type DeliberationTurn, NeedsPerson } from './turn.js';

const MOST_RUNS = 10;

/** A program has no tool calls, so it asks for a lookup in its reply, and is run again with the answer. */
export async function askProgram<Reply>(turn: DeliberationTurn<Reply>): Promise<Reply> {
  const { run } = turn;
  const { name } = run.agent;
  const tools = openToolbox(run).tools.filter((tool) => run.actions.some((own) => own.name === tool.name));
  const offer = tools.length > 0 && `To call an allowed web action first, reply instead with ${LOOKUP.form}.`;
  let task = paragraphs(turn.instructions, turn.brief, run.task, offer);

  async function lookUp({ type, params }: ActionCall): Promise<string> {
    const tool = tools.find((each) => each.name === toolName(type));
    const answer = (await tool?.run(params).catch(messageOf)) ?? 'This is not an allowed web action.';
    return `You called ${clip(type, 60)} ${JSON.stringify(params)}:\n${answer}`;
  }

  for (let count = 0; count < MOST_RUNS; count++) {
    run.signal.throwIfAborted();
    const { output, code } = await runAgent({ ...run, task });
    const reply = output.replaceAll(task, '').trim();
    if (code === NEEDS_A_PERSON) throw new NeedsPerson(clipStart(reply, 4000) || NO_QUESTION);
    if (code !== 0) throw new StepFailure(`The agent ${name} failed with exit code ${code}. Its output is in the log.`);
    const wanted = readReply(reply, LOOKUP);
    const judgement = wanted
      ? { retry: paragraphs(...(await Promise.all(wanted.lookup.map(lookUp)))) }
      : await turn.judge(reply);
    if ('accept' in judgement) return judgement.accept;
    task = paragraphs(task, judgement.retry);
  }
  throw new StepFailure(
    `The agent ${name} ran ${MOST_RUNS} times in one turn, and gave no answer. Give it less to do.`,
  );
}
