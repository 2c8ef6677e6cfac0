import { parse } from 'yaml';
import * as z from 'zod/mini';

const permissions = z.optional(z.union([z.string(), z.record(z.string(), z.string())]));
const workflowSchema = z.looseObject({
  permissions,
  jobs: z.record(z.string(), z.looseObject({ permissions, uses: z.optional(z.string()) })),
});

/** An expression that reads any secret but the job's own token. */
const READS_SECRET = /\$\{\{.*\bsecrets\b(?!\.github_token\b)/is;

/**
 * What a workflow file may give a job beyond a read-only token, to follow its name in a sentence. Null if nothing. GitHub
 * sends a job only the secrets that its workflow names.
 */
export function grantOf(text: string): string | null {
  const workflow = workflowSchema.safeParse(parseOrNull(text)).data;
  if (!workflow) return 'cannot be read as a workflow';
  if (textsIn(workflow).some((each) => READS_SECRET.test(each))) return 'uses a secret';
  for (const job of Object.values(workflow.jobs)) {
    const granted = job.permissions ?? workflow.permissions;
    if (job.uses !== undefined) return 'calls another workflow, which may use secrets';
    if (granted === undefined) return 'sets no `permissions`, so its token may write';
    if (textsIn(granted).some((level) => !['read', 'read-all', 'none'].includes(level)))
      return 'asks for a write permission';
  }
  return null;
}

function parseOrNull(text: string): unknown {
  try {
    return parse(text, { logLevel: 'error' });
  } catch {
    return null;
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
