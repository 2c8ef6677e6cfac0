import picomatch from 'picomatch';

/** Whether a CODEOWNERS file gives `path` an owner. The last rule that matches counts, and it may name nobody. */
export function hasOwner(codeOwners: readonly string[], path: string): boolean {
  const rules = codeOwners.map((line) =>
    line
      .replace(/(^|\s)#.*/, '')
      .trim()
      .split(/\s+/),
  );
  const [, ...owners] = rules.findLast(([pattern]) => pattern && matches(pattern, path)) ?? [];
  return owners.some((owner) => owner.includes('@') && !owner.startsWith('@YOUR-'));
}

/** As in .gitignore, but with no negation or ranges, and `folder/*` stops at that folder's own files. */
function matches(pattern: string, path: string): boolean {
  const bare = pattern.replace(/^\/|\/$/g, '');
  if (bare === '') return false;
  const glob = /\/./.test(pattern) ? bare : `**/${bare}`;
  const globs = pattern.endsWith('/*') ? [glob] : [glob, `${glob}/**`];
  return picomatch.isMatch(path, globs, { dot: true, nonegate: true, nobrace: true, nobracket: true, noextglob: true });
}
