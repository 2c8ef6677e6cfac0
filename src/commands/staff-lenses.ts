import type { Lens } from '../config/config.js';
import type { Assignment } from '../models/assign-models.js';
import { chooseChallenger } from '../models/choose-challenger.js';
import type { OpenModel } from '../models/open-models.js';
import type { PlannedLens } from '../review/plan.js';

/** Opens each lens's model, and the one that is to challenge its blockers. */
export async function openLensModels(
  lenses: readonly Lens[],
  assigned: Assignment,
  open: OpenModel,
): Promise<PlannedLens[]> {
  const [named, others] = await Promise.all([
    assigned.challenger && open(assigned.challenger),
    Promise.all(assigned.inPlay.map(open)),
  ]);
  return Promise.all(
    lenses.map(async (lens) => {
      const spec = assigned.byLens.get(lens.name);
      const model = spec ? await open(spec) : null;
      return { ...lens, model, challenger: model && (named ?? chooseChallenger(model, others)) };
    }),
  );
}
