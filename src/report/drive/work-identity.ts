// How a delivery says what work it is, so that a later run can recognise it. A stored format: old ones must still be read.

/** Digests, in hex. */
export interface WorkIdentity {
  change: string;
  /** Null if nothing names the task. */
  task: string | null;
}

const FIELDS = String.raw`change=([\da-f]+)(?: task=([\da-f]+))?`;
/** Only at the very start of a body and the very end of a message, where no agent's text can be. */
const IN_BODY = new RegExp(String.raw`^\s*<!-- review-swarm-work: ${FIELDS} -->`);
const IN_MESSAGE = new RegExp(String.raw`\nReview-swarm-work: ${FIELDS}\s*$`);

const fieldsOf = ({ change, task }: WorkIdentity): string => `change=${change}${task === null ? '' : ` task=${task}`}`;

export const identityMarker = (identity: WorkIdentity): string => `<!-- review-swarm-work: ${fieldsOf(identity)} -->`;
export const identityTrailer = (identity: WorkIdentity): string => `Review-swarm-work: ${fieldsOf(identity)}`;

export const identityInBody = (body: string): WorkIdentity | null => read(IN_BODY, body);
export const identityInMessage = (message: string): WorkIdentity | null => read(IN_MESSAGE, message);

function read(pattern: RegExp, text: string): WorkIdentity | null {
  const [, change, task = null] = pattern.exec(text) ?? [];
  return change === undefined ? null : { change, task };
}
