/** A model could not give an answer. The message says why, and what to change. */
export class ModelError extends Error {
  override name = 'ModelError';
}

/** The conversation does not fit the model. The caller can cure this by sending less. */
export class ContextOverflow extends ModelError {
  override name = 'ContextOverflow';
  /** The estimated size of the request, once the tool loop has added it. */
  tokens?: number;
}
