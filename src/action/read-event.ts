import { readFile } from 'node:fs/promises';
import type * as z from 'zod/mini';
import { type RepoName, parseRepoName, webUrl } from '../github/index.js';
import { type Environment, UserError, messageOf } from '../system/index.js';

/** What the step gets from the process that runs it. */
export interface ActionJob {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
}

/** What started the workflow. */
export interface WorkflowEvent {
  name: string;
  payload: unknown;
  repo: RepoName;
  runUrl: string | undefined;
}

export async function readEvent(env: Environment): Promise<WorkflowEvent> {
  const name = required(env, 'GITHUB_EVENT_NAME');
  const repository = required(env, 'GITHUB_REPOSITORY');
  return {
    name,
    payload: await readPayload(required(env, 'GITHUB_EVENT_PATH')),
    repo: parseRepoName(repository),
    runUrl: env.GITHUB_RUN_ID ? `${webUrl(env)}/${repository}/actions/runs/${env.GITHUB_RUN_ID}` : undefined,
  };
}

export function parsePayload<Payload>(schema: z.ZodMiniType<Payload>, event: WorkflowEvent): Payload {
  const { data, error } = schema.safeParse(event.payload);
  if (!error) return data;
  const fields = error.issues.map((issue) => issue.path.join('.')).join(', ');
  throw new UserError(`The ${event.name} event lacks a valid ${fields}. Check the file that GITHUB_EVENT_PATH names.`);
}

async function readPayload(path: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    throw new UserError(`GITHUB_EVENT_PATH must name the event's JSON file: ${messageOf(error)}`);
  }
}

function required(env: Environment, name: string): string {
  const value = env[name];
  if (value) return value;
  throw new UserError(`${name} is not set, so this is no workflow run. Outside one, use \`review-swarm lens\`.`);
}
