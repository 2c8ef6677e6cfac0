import { readFile, readdir } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { codeOf, messageOf } from '../../system/index.js';
import type { ReportedChange } from '../report.js';
import { type ReportFile, parseReport } from './parse-report.js';

/** Every `report.json` in or below `dirs`, which are relative to `from`, but not under `except`. It follows no link. */
export async function readReports(dirs: readonly string[], from: string, except: string | null): Promise<ReportFile[]> {
  const seen = new Set([except]);
  const nameOf = (path: string): string => (relative(from, path).startsWith('..') ? path : relative(from, path) || '.');
  const unreadable = (path: string, cause: string): ReportFile => ({
    name: nameOf(path),
    problem: `cannot be read (${cause})`,
  });
  const files: ReportFile[] = [];

  async function search(dir: string): Promise<void> {
    if (seen.has(dir)) return;
    seen.add(dir);
    const entries = await readdir(dir, { withFileTypes: true }).catch((error: unknown) => {
      files.push(unreadable(dir, causeOf(error)));
      return [];
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(dir, entry.name);
      if (entry.isDirectory()) await search(path);
      else if (entry.name === 'report.json')
        files.push(entry.isFile() ? await read(path) : unreadable(path, 'not a plain file'));
    }
  }

  function read(path: string): Promise<ReportFile> {
    return readFile(path, 'utf8').then(
      (content) => parseReport(nameOf(path), content),
      (error: unknown) => unreadable(path, causeOf(error)),
    );
  }

  for (const dir of dirs) await search(resolve(from, dir));
  return files;
}

function causeOf(error: unknown): string {
  const code = codeOf(error);
  if (code === 'ENOTDIR') return 'name the folder, not the file';
  return code === 'ENOENT' ? 'it does not exist' : (code ?? messageOf(error));
}

/** The commits that most reports are about, so that the odd one out gets the error. */
export function claimedChange(files: readonly ReportFile[]): ReportedChange | undefined {
  const changes = files.flatMap((file) => ('report' in file ? file.report.change : []));
  const votes = ({ base, head }: ReportedChange): number =>
    changes.filter((change) => change.base === base && change.head === head).length;
  return changes.toSorted((a, b) => votes(b) - votes(a))[0];
}
