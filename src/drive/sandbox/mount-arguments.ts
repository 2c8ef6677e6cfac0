import { isWithin } from './is-within.js';

export type Mount =
  | { kind: 'read' | 'write' | 'temporary' | 'hide-folder' | 'hide-file'; path: string }
  | { kind: 'link'; path: string; target: string };

/** bubblewrap's arguments for these mounts: outer ones first, and none that would change nothing. */
export function mountArguments(mounts: readonly Mount[]): string[] {
  const made: Mount[] = [];
  for (const mount of mounts.toSorted((a, b) => a.path.length - b.path.length)) {
    const around = made.findLast((outer) => isWithin(outer.path, mount.path));
    if (isNeeded(mount, around)) made.push(mount);
  }
  const covers = made.filter(({ kind }) => kind === 'hide-folder');
  const sealed = covers.filter((cover) => made.findLast(({ path }) => path === cover.path) === cover);
  return [
    ...made.flatMap(argumentsOf),
    ...['/', ...sealed.map(({ path }) => path)].flatMap((path) => ['--remount-ro', path]),
  ];
}

function isNeeded({ kind }: Mount, around: Mount | undefined): boolean {
  if (kind === 'hide-file' || kind === 'hide-folder') return around?.kind === 'read';
  // Under a writable folder, a step could turn the path into a link, and so choose what the next command is shown.
  if (kind === 'read') return !around || !['read', 'write', 'link'].includes(around.kind);
  return kind !== 'write' || around?.kind !== 'write';
}

function argumentsOf(mount: Mount): string[] {
  const { path } = mount;
  if (mount.kind === 'link') return ['--symlink', mount.target, path];
  return {
    read: ['--ro-bind-try', path, path],
    write: ['--bind', path, path],
    temporary: ['--tmpfs', path],
    'hide-folder': ['--tmpfs', path],
    'hide-file': ['--dev-bind', '/dev/null', path],
  }[mount.kind];
}
