import { userName } from '../../git/user-name.js';
import { UserError } from '../../system/errors.js';
import { createRedactor } from '../../system/redact.js';
import type { JournalEntry } from '../run/entries.js';
import { type DriveProject, isOnActions } from '../run/open-project.js';
import type { RunState } from '../run/state.js';

/** The entry for an answer, with who gave it. */
export async function answerEntry(
  project: DriveProject,
  { status, steps, pauses }: RunState,
  text: string,
): Promise<JournalEntry> {
  const { env, clone } = project;
  const actor = isOnActions(project) && (env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR);
  const given = { by: actor || (await userName(clone)), answer: await createRedactor(env).text(text) };
  if (pauses.conflict !== null) return { type: 'conflict-answered', ...given };
  const parked = [...steps.values()].find((step) => step.status === 'parked');
  // With two steps parked, a second answer to the first one's question must not go to the other.
  if (!parked || status === 'completed' || status === 'failed' || pauses.woken) {
    throw new UserError('The run is not waiting for an answer. `review-swarm drive status` shows where it stands.');
  }
  return { type: 'answered', step: parked.name, ...given };
}
