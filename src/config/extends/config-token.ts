/** Holds a token that can read the repositories that `extends` names. */
export const CONFIG_TOKEN = 'REVIEW_SWARM_CONFIG_TOKEN';
