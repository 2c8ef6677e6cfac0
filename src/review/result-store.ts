import { readFile, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { writeAtomic } from '../system/write-atomic.js';
import { droppedSchema, findingSchema } from './finding-schema.js';
import { rememberedSchema } from './memory/encode-memory.js';
import type { ModelResult } from './modelled.js';

const VERSION = 1;
const KEPT_MS = 30 * 86_400_000;

const texts = z.array(z.string());
const stored = z.object({
  version: z.literal(VERSION),
  result: z.object({
    summary: z.string(),
    findings: z.array(findingSchema),
    pending: z.array(rememberedSchema),
    dropped: z.array(droppedSchema),
    read: texts,
    unreviewed: texts,
    notices: texts,
    errors: texts,
  }),
});

/** Null when there is none, or it is damaged: the model is then asked. */
export async function loadResult(dir: string, key: string): Promise<ModelResult | null> {
  return readFile(join(dir, 'results', `${key}.json`), 'utf8')
    .then((text) => stored.parse(JSON.parse(text)).result)
    .catch(() => null);
}

/** Also removes what has been there for a month. */
export async function storeResult(dir: string, key: string, result: ModelResult): Promise<void> {
  const folder = join(dir, 'results');
  await writeAtomic(join(folder, `${key}.json`), JSON.stringify({ version: VERSION, result }));
  for (const name of await readdir(folder)) {
    // Another review may be removing the same files.
    const written = (await stat(join(folder, name)).catch(() => null))?.mtimeMs ?? Infinity;
    if (Date.now() - written > KEPT_MS) await rm(join(folder, name), { force: true });
  }
}
