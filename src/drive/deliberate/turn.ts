import type { Judgement } from '../../models/run-tool-loop.js';
import type { AgentAttempt } from '../agents/agent-run.js';

/** One agent's turn to speak. `run.actions` are its lookups. */
export interface DeliberationTurn<Reply> {
  run: AgentAttempt;
  instructions: string;
  /** The same in every round. */
  brief: string;
  judge(text: string): Promise<Judgement<Reply>>;
}

/** A program exited with 75. The message is its question. */
export class NeedsPerson extends Error {
  override name = 'NeedsPerson';
}
