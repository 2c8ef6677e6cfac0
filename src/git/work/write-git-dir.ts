import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { IDENTITY } from './commit-text.js';
import type { Source } from './describe-source.js';
import { formatSettings } from './open-work-store.js';

/** Writes the `.git` that `git clone --shared` would, with the source's branch at `head`, and starts no process. */
export async function writeGitDir(source: Source, dir: string, head: string): Promise<void> {
  const folders = ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags', 'info', 'hooks'];
  await Promise.all(folders.map((folder) => mkdir(join(dir, folder), { recursive: true })));
  const refs = source.refs.map((line) => (line.endsWith(` ${source.branch}`) ? `${head} ${source.branch}` : line));
  const files = {
    HEAD: source.branch === null ? `${head}\n` : `ref: ${source.branch}\n`,
    config: settingsOf(source),
    'packed-refs': refs.map((line) => `${line}\n`).join(''),
    'objects/info/alternates': `${quote(source.objectDirs[0] ?? '')}\n`,
    ...(source.shallow === null ? {} : { shallow: source.shallow }),
  };
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(dir, name), text)));
}

function settingsOf({ objectFormat, originUrl }: Source): string {
  const origin = [
    '[remote "origin"]',
    `url = ${quote(originUrl ?? '')}`,
    'fetch = +refs/heads/*:refs/remotes/origin/*',
  ];
  const lines = [
    'bare = false',
    'logAllRefUpdates = true',
    '[gc]',
    'auto = 0',
    '[user]',
    `name = ${IDENTITY.name}`,
    `email = ${IDENTITY.email}`,
    ...(originUrl === null ? [] : origin),
  ];
  return `${formatSettings(objectFormat)}[core]\n${lines.join('\n')}\n`;
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
