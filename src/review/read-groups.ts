import pLimit from 'p-limit';
import { ContextOverflow, ModelError } from '../models/model-error.js';
import type { LensAnswer } from './ask-lens.js';
import type { Dossier, Group } from './dossier/build-dossier.js';
import { FIXED_TOKENS, LEAST_ROOM } from './room.js';

export interface Reading {
  /** Those of conversations that failed, too. */
  answers: LensAnswer[];
  /** The groups that were read to the end, after any were divided. */
  read: Group[];
  /** Files of which some part was not. */
  unread: string[];
  failures: unknown[];
}

const GROUPS_AT_ONCE = 3;

/**
 * Has every group read, dividing one that the model says is too large. After any other failure no further group is
 * started: the lens cannot pass, and the same cause would most likely spoil the rest.
 */
export async function readGroups(dossier: Dossier, ask: (group: Group) => Promise<LensAnswer>): Promise<Reading> {
  const limit = pLimit(GROUPS_AT_ONCE);
  const failures: unknown[] = [];

  async function attempt(group: Group): Promise<{ answer?: LensAnswer; room?: number }> {
    if (failures.length > 0) return {};
    const answer = await ask(group);
    const { failure } = answer;
    if (failure instanceof ContextOverflow) {
      const room = Math.floor(Math.min(group.room, (failure.tokens ?? Infinity) - FIXED_TOKENS) * 0.7);
      if (room >= LEAST_ROOM) return { answer, room };
      failures.push(new ModelError(`${failure.message} The change cannot be divided any further.`));
    } else if ('failure' in answer) failures.push(failure);
    return { answer };
  }

  async function read(group: Group): Promise<{ group: Group; answer?: LensAnswer; divided?: true }[]> {
    const { answer, room } = await limit(attempt, group);
    if (room === undefined) return [{ group, answer }];
    const parts = await Promise.all((await dossier.regroup(group, room)).map(read));
    return [{ group, answer, divided: true }, ...parts.flat()];
  }

  const results = (await Promise.all(dossier.groups.map(read))).flat();
  const last = results.filter(({ divided }) => !divided);
  const isRead = ({ answer }: (typeof last)[number]): boolean => answer !== undefined && !('failure' in answer);
  return {
    answers: results.flatMap(({ answer }) => answer ?? []),
    read: last.filter(isRead).map(({ group }) => group),
    unread: [...new Set(last.filter((each) => !isRead(each)).flatMap(({ group }) => group.paths))],
    failures,
  };
}
