import type { Model } from '../models/model.js';
import type { Finding } from '../probes/finding.js';
import { type LensAnswer, askLens } from './ask-lens.js';
import type { Dossier, Group } from './dossier/build-dossier.js';
import { SYSTEM, taskFor } from './dossier/instructions.js';
import type { Recalled } from './memory/recall.js';
import { renderEarlier } from './memory/render-earlier.js';
import type { PlannedLens } from './plan.js';
import type { Shared } from './prepare-shared.js';
import { TASK_SHARES } from './room.js';
import type { Session } from './session.js';

export interface Asking {
  lens: PlannedLens;
  model: Model;
  probed: readonly Finding[];
  recalled: Recalled;
}

/** Asks about one group, with the probes' and the earlier findings that belong to it. */
export async function askGroup(
  { dossier, sources }: Shared,
  asking: Asking,
  group: Group,
  session: Session,
): Promise<LensAnswer> {
  const { lens, model, recalled } = asking;
  const earlier = recalled.earlier.filter(({ anchor, finding }) => concerns(dossier, group, (anchor ?? finding).path));
  const own = recalled.since?.filter(({ path }) => concerns(dossier, group, path));
  // The fix for one of this group's findings can be in any file.
  const since = own ? [...new Set([...own, ...(earlier.length > 0 ? (recalled.since ?? []) : [])])] : null;
  const probed = asking.probed.filter(({ path }) => concerns(dossier, group, path));
  const past = renderEarlier(earlier, since, group.room * TASK_SHARES.earlier);
  const task = await sources.redactor.text(taskFor(lens, probed, group.room, past));
  return askLens(
    model,
    { system: SYSTEM, shared: group.text, task, lens: lens.name, role: 'review' },
    earlier,
    session,
  );
}

/** What is about no file of the change goes with the group that holds its first file. */
function concerns(dossier: Dossier, group: Group, path: string | null): boolean {
  const isInChange = path !== null && dossier.groups.some(({ paths }) => paths.includes(path));
  return group.paths.includes(isInChange ? path : (dossier.groups[0]?.paths[0] ?? ''));
}
