import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Place } from './score.js';

const PULL_URL = /^https:\/\/github\.com\/([\w.-]+)\/([\w.-]+)\/pull\/\d+/;
const commit = z.string().regex(/^[0-9a-f]{40}$/);
const comment = z.object({ path: z.string(), side: z.enum(['left', 'right']), from_line: z.int(), to_line: z.int() });
const samples = z.array(
  z.object({
    githubPrUrl: z.string().regex(PULL_URL),
    source_commit: commit,
    target_commit: commit,
    comments: z.array(comment),
  }),
);

export interface Pull {
  url: string;
  /** Null when `clones` does not hold its repository. */
  clone: string | null;
  /** A commit of the base branch, often later than the merge base. */
  base: string;
  head: string;
  expected: Place[];
}

/** `data` is a checkout of the benchmark, or its `positive_samples.json`. */
export function readPulls(data: string, clones: string): Pull[] {
  const file = statSync(data).isDirectory() ? join(data, 'dataset', 'positive_samples.json') : data;
  const parsed = samples.safeParse(JSON.parse(readFileSync(file, 'utf8')));
  if (!parsed.success)
    throw new Error(`${file} is not AACR-Bench's positive_samples.json:\n${z.prettifyError(parsed.error)}`);
  return parsed.data.map((sample) => {
    const [, owner = '', name = ''] = PULL_URL.exec(sample.githubPrUrl) ?? [];
    const clone = join(clones, owner, name);
    return {
      url: sample.githubPrUrl,
      clone: [clone, `${clone}.git`].find((folder) => existsSync(folder)) ?? null,
      base: sample.source_commit,
      head: sample.target_commit,
      expected: sample.comments.map(({ path, side, from_line, to_line }) => ({
        path,
        side: side === 'left' ? 'base' : 'head',
        lines: [from_line, to_line],
      })),
    };
  });
}
