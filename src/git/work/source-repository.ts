import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { memoise } from '../../system/index.js';
import type { Clone } from '../clone.js';
import type { Git } from '../git.js';
import { IDENTITY, gitWithoutSettings } from './work-store.js';

/** The user's repository, as the source of workspaces. */
export interface SourceRepository {
  /** The folders of objects that a workspace borrows: the repository's own, then those that it borrows from. */
  objectDirs: string[];
  /** Makes a `.git` in the new folder `root`, with the user's branch at `head`. It checks no file out. */
  initClone(root: string, head: string): Promise<void>;
}

/**
 * A workspace gets the repository's branches, tags and `origin`, and none of its other settings or hooks. `git clone`
 * would give it other refs, and copies the objects of a shallow repository. So each `.git` is made from a template,
 * which is built in `templateDir` when it is first needed.
 */
export async function openSourceRepository(clone: Clone, templateDir: string): Promise<SourceRepository> {
  const objectDirs = await withAlternates(clone.objectsDir, new Set());
  const template = memoise((dir: string) => buildTemplate(clone, dir));
  return {
    objectDirs,
    async initClone(root, head) {
      const { gitDir, branch } = await template(templateDir);
      const git = await init(clone, root, gitDir);
      await git.run(['update-ref', '--no-deref', branch ?? 'HEAD', head]);
    },
  };
}

/** `branch` is the full name of the user's branch, or null when HEAD is detached. */
async function buildTemplate(clone: Clone, dir: string): Promise<{ gitDir: string; branch: string | null }> {
  const git = await init(clone, dir, '');
  const gitDir = join(dir, '.git');
  for (const folder of ['info', 'hooks']) await mkdir(join(gitDir, folder), { recursive: true });
  const objects = clone.objectsDir.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  await writeFile(join(gitDir, 'objects', 'info', 'alternates'), `"${objects}"\n`);
  if (clone.shallow) await writeFile(join(gitDir, 'shallow'), await readFile(join(clone.commonDir, 'shallow')));

  const refs = await listRefs(clone);
  await git.run(['update-ref', '--stdin'], { input: refs.map(({ name, id }) => `update ${name} ${id}\n`).join('') });
  await git.run(['pack-refs', '--all']);
  const branch = refs.find(({ isHead }) => isHead)?.name ?? null;
  if (branch !== null) await git.run(['symbolic-ref', 'HEAD', branch]);

  const settings = {
    'core.logAllRefUpdates': 'true',
    'gc.auto': '0',
    'user.name': IDENTITY.name,
    'user.email': IDENTITY.email,
    ...(clone.origin && {
      'remote.origin.url': withoutCredential(clone.origin.url, clone.git.cwd),
      'remote.origin.fetch': '+refs/heads/*:refs/remotes/origin/*',
    }),
    // Git then fetches an old file when a step asks for it, as it would in the user's clone, and takes no gap for damage.
    ...(clone.origin &&
      clone.partial && { 'remote.origin.promisor': 'true', 'remote.origin.partialCloneFilter': 'blob:none' }),
  };
  for (const setting of Object.entries(settings)) await git.run(['config', '--', ...setting]);
  return { gitDir, branch };
}

/** Runs `git init` in `root`, and returns a git for it that writes no reflog. An empty `template` means none. */
async function init(clone: Clone, root: string, template: string): Promise<Git> {
  await mkdir(root, { recursive: true });
  const git = gitWithoutSettings(clone, root).with({ GIT_DIR: '.git' });
  await git.run(['init', '--quiet', `--object-format=${clone.objectFormat}`, `--template=${template}`]);
  return git.configured([['core.logAllRefUpdates', 'false']]);
}

/** Branches, tags, and what is known of the remote, which a workspace calls `origin`. */
async function listRefs({ git, origin, settings }: Clone): Promise<{ name: string; id: string; isHead: boolean }[]> {
  const remote = origin ? [`refs/remotes/${origin.name}/`] : [];
  const format = '--format=%(objectname) %(refname) %(HEAD)';
  const { stdout: input } = await git.run(['for-each-ref', format, 'refs/heads', 'refs/tags', ...remote]);
  // A ref whose object is missing drops out here. Git would refuse to write it.
  const present = await git.text(['cat-file', '--batch-check=%(objectname) %(rest)'], { input });
  const refs = [...present.matchAll(/^(\w+) (refs\/[^ ]+) (\*?)/gm)].map(([, id = '', name = '', star]) => ({
    id,
    name: remote[0] && name.startsWith(remote[0]) ? `refs/remotes/origin/${name.slice(remote[0].length)}` : name,
    isHead: star === '*',
  }));
  // Where file names ignore case, git cannot write two refs that differ only in case.
  if (!settings.some(([key, value]) => key === 'core.ignorecase' && value === 'true')) return refs;
  const headLast = refs.toSorted((a, b) => Number(a.isHead) - Number(b.isHead));
  return [...new Map(headLast.map((ref) => [ref.name.toLowerCase(), ref])).values()];
}

/** A remote's URL with no login. Over HTTP the user's name goes too, since it may be a token; over SSH it stays. */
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
