// Only a run's owner may write to its journal, so whoever cancels the run leaves a file that the owner looks for.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, writeAtomic } from '../../system/index.js';
import { type Cancellation, entrySchema } from '../journal/entries.js';

const FILE = 'cancel.json';

export function requestCancel(dir: string, entry: Cancellation): Promise<void> {
  return writeAtomic(join(dir, FILE), JSON.stringify(entry));
}

export async function readCancelRequest(dir: string): Promise<Cancellation | null> {
  try {
    const entry = entrySchema.parse(JSON.parse(await readFile(join(dir, FILE), 'utf8')));
    return entry.type === 'cancelled' ? entry : null;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

export function dropCancelRequest(dir: string): Promise<void> {
  return rm(join(dir, FILE), { force: true });
}
