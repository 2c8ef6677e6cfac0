import { join, nameOf } from '../../system/index.js';

export interface Places {
  /** The paths of the commit that the linter read, by their last part. */
  byName: ReadonlyMap<string, readonly string[]>;
  /** The work tree's own path, if there is one. */
  root: string | null;
  /** The folder of the linter's output, from the root. */
  folder: string;
}

/**
 * The files of the repository that a linter's path may stand for. The linter may have run in a subfolder, in a
 * container or on another machine. `untracked` is for a file that is in the work tree and not in the commit.
 */
export function locateFile(written: string, { byName, root, folder }: Places): readonly string[] | 'untracked' {
  const path = join(written);
  const namesakes = byName.get(nameOf(path)) ?? [];
  if (root !== null && written.startsWith(`${root}/`)) {
    const own = join(written.slice(root.length + 1));
    return namesakes.includes(own) ? [own] : 'untracked';
  }
  if (/^(\/|[a-z]:\/)/i.test(written)) {
    const endings = namesakes.filter((each) => `/${path}`.endsWith(`/${each}`));
    return endings.toSorted((a, b) => b.length - a.length).slice(0, 1);
  }
  // A linter that runs in a subfolder mostly leaves its output there.
  const exact = namesakes.filter((each) => each === path || each === join(folder, path));
  return exact.length > 0 ? exact : namesakes.filter((each) => each.endsWith(`/${path}`));
}
