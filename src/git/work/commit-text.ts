export const IDENTITY = { name: 'review-swarm', email: 'review-swarm@localhost' };

/** The object of a commit by the runner. `at` is in milliseconds since 1970. */
export function commitText(tree: string, parents: readonly string[], message: string, at: number): string {
  const bad = [tree, ...parents].find((id) => !/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id));
  if (bad !== undefined) throw new Error(`A commit needs full ids, and "${bad}" is not one.`);
  const who = `${IDENTITY.name} <${IDENTITY.email}> ${Math.floor(at / 1000)} +0000`;
  const lines = [...new Set(parents)].map((parent) => `parent ${parent}\n`).join('');
  return `tree ${tree}\n${lines}author ${who}\ncommitter ${who}\n\n${message.replaceAll('\0', '').trimEnd()}\n`;
}
