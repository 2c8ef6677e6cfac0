import type { Model } from './model.js';

/** Of another family if there is one, since models of one family tend to share their mistakes. */
export function chooseChallenger(reviewer: Model, others: readonly Model[]): Model {
  const different = others.filter(({ name }) => name !== reviewer.name);
  return different.find(({ family }) => family !== reviewer.family) ?? different[0] ?? reviewer;
}
