// To search further: REVIEW_SWARM_SEED=7 REVIEW_SWARM_RUNS=50 npm test -- __tests__/properties

export const SEED = Number(process.env.REVIEW_SWARM_SEED ?? 20_240_101);

/** Parameters for `fc.assert`. REVIEW_SWARM_RUNS multiplies the number of cases. */
export const seeded = (numRuns) => ({ seed: SEED, numRuns: numRuns * Number(process.env.REVIEW_SWARM_RUNS ?? 1) });
