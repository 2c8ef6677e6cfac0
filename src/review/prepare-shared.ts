import { Budget, estimateTokens } from '../models/budget.js';
import { type Dossier, buildDossier } from './dossier/build-dossier.js';
import type { Plan } from './plan.js';
import { roomIn } from './room.js';
import type { Sources } from './sources.js';

/** What all lenses of a run share. */
export interface Shared {
  plan: Plan;
  sources: Sources;
  dossier: Dossier;
  budget: Budget;
}

/** All lenses share the one dossier and the one budget. */
export async function prepareShared(plan: Plan, sources: Sources): Promise<Shared> {
  const { context, budget } = plan.config;
  const room = roomIn(budget.contextTokens, Math.max(...plan.lenses.map(({ brief }) => estimateTokens(brief))));
  return { plan, sources, dossier: await buildDossier(sources, context, room), budget: new Budget(budget.tokens) };
}
