// To search further: REVIEW_SWARM_SEED=7 REVIEW_SWARM_RUNS=50 npm test -- __tests__/properties
import { RUNS_SLOW_TESTS } from './tiers.js';

export const SEED = Number(process.env.REVIEW_SWARM_SEED ?? 20_240_101);
const FACTOR = Number(process.env.REVIEW_SWARM_RUNS ?? (RUNS_SLOW_TESTS ? 1 : 0.1));

/** Parameters for `fc.assert`. `npm test` runs a tenth of the cases, unless REVIEW_SWARM_RUNS gives another factor. */
export const seeded = (numRuns) => ({ seed: SEED, numRuns: Math.ceil(numRuns * FACTOR) });
