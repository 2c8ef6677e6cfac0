import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Clone } from '../find-clone.js';

/** What a workspace takes over from the user's repository. None of its other settings, and no hook. */
export interface Source {
  objectFormat: string;
  /** Its own first, then those that it borrows from. */
  objectDirs: string[];
  /** The full name. Null when HEAD is detached. */
  branch: string | null;
  /** Lines of `ID NAME`: branches, tags, and what is known of `origin`. */
  refs: string[];
  originUrl: string | null;
  shallow: string | null;
}

export async function describeSource(clone: Clone): Promise<Source> {
  const remote = clone.origin ? [`refs/remotes/${clone.origin.name}/`] : [];
  const [listing, objectDirs, shallow] = await Promise.all([
    clone.git.text(['for-each-ref', '--format=%(HEAD)%(objectname) %(refname)', 'refs/heads', 'refs/tags', ...remote]),
    withAlternates(clone.objectsDir, new Set()),
    clone.shallow ? readFile(join(clone.commonDir, 'shallow'), 'utf8') : null,
  ]);
  const lines = listing.split('\n').filter((line) => line !== '');
  return {
    objectFormat: clone.objectFormat,
    objectDirs,
    branch: lines.find((line) => line.startsWith('*'))?.split(' ')[1] ?? null,
    refs: lines.map((line) => line.slice(1).replace(` ${remote[0]}`, ' refs/remotes/origin/')),
    originUrl: clone.origin && withoutCredential(clone.origin.url, clone.git.cwd),
    shallow,
  };
}

/** Over HTTP a user's name may itself be the token. Over SSH it is only a name. */
export function withoutCredential(url: string, cwd: string): string {
  const [, scheme, login = '', rest = ''] = /^((?:[\w+.-]+::)?[\w+.-]+:\/\/)(?:([^/]*)@)?(.*)$/s.exec(url) ?? [];
  if (scheme === undefined) return /^[^/]*:/.test(url) ? url.replace(/^([^:@/]+):[^@/]*@/, '$1@') : resolve(cwd, url);
  const user = login !== '' && scheme.includes('ssh') ? `${login.split(':')[0]}@` : '';
  return `${scheme}${user}${rest.replace(/[?#].*/s, '')}`;
}

async function withAlternates(dir: string, found: Set<string>): Promise<string[]> {
  if (found.has(dir)) return [...found];
  found.add(dir);
  const list = await readFile(join(dir, 'info', 'alternates'), 'utf8').catch(() => '');
  for (const line of list.split('\n')) if (/^[^#]/.test(line)) await withAlternates(resolve(dir, line), found);
  return [...found];
}
