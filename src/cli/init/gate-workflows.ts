import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { CONFIG_TOKEN } from '../../config/index.js';

/** As the shipped workflows have it. */
export const PLACEHOLDER = 'OWNER/review-swarm@main';
export const REPLACE_PLACEHOLDER = `Replace ${PLACEHOLDER} with the GitHub repository that holds review-swarm, and a commit of it, in`;
export const CONFIG_TOKEN_INPUT = `config-token: \${{ secrets.${CONFIG_TOKEN} }}`;
export const WORKFLOW_FOLDER = '.github/workflows';

/** A GitHub workflow that runs review-swarm. */
export interface GateWorkflow {
  path: string;
  /** What it is there for: to review each pull request, to follow that up, or something else. */
  role: 'gate' | 'follow-up' | 'other';
  placeholder: boolean;
  /** Whether it passes over pull requests by the paths that they change. */
  filtered: boolean;
  /** The write permissions that posting takes, and that no job of ours is granted. */
  lacks: string[];
  /** Each `SPEC` or `LENS=SPEC` in its `model` inputs. */
  models: string[];
  /** The names of the inputs that it gives the Action. */
  inputs: string[];
  events: string[];
}

const OUR_NAME = /review[-_]?swarm/i;
const WRITES = ['pull-requests', 'statuses'];

export function isWorkflowPath(path: string): boolean {
  return /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path);
}

/** Null if the file does not run review-swarm, or is not YAML. */
export function readGateWorkflow(path: string, text: string): GateWorkflow | null {
  const workflow = parse(text);
  // A fork may have any name, and this repository calls itself `./`.
  const isOurs = (uses: string): boolean =>
    OUR_NAME.test(uses) || (OUR_NAME.test(path) && uses !== '' && !uses.startsWith('actions/'));
  const calls = valuesOf(at(workflow, 'jobs')).flatMap((job) =>
    [job, ...valuesOf(at(job, 'steps'))].flatMap((step) => {
      const uses = at(step, 'uses');
      return typeof uses === 'string' && isOurs(uses) ? { job, uses, inputs: at(step, 'with') } : [];
    }),
  );
  if (calls.length === 0) return null;

  const on = at(workflow, 'on');
  const events = typeof on === 'string' || Array.isArray(on) ? [on].flat() : Object.keys(on ?? {});
  const reviews = calls.some(({ inputs }) => at(inputs, 'mode') !== 'drive' && !onlyProves(inputs));
  const event = ['pull_request', 'pull_request_target', 'workflow_run'].find(
    (name) => reviews && events.includes(name),
  );
  const granted = calls.map(({ job }) => at(job, 'permissions') ?? at(workflow, 'permissions'));
  return {
    path,
    role: event === undefined ? 'other' : event === 'workflow_run' ? 'follow-up' : 'gate',
    placeholder: calls.some(({ uses }) => uses.startsWith('OWNER/')),
    filtered: ['paths', 'paths-ignore'].some((key) => at(on, event ?? '', key) !== undefined),
    lacks: WRITES.filter((name) => !granted.some((grant) => grant === 'write-all' || at(grant, name) === 'write')),
    models: calls
      .map(({ inputs }) => at(inputs, 'model'))
      .flatMap((text) => (typeof text === 'string' ? text.split(/[\n,]/) : [])),
    inputs: calls.flatMap(({ inputs }) => (isObject(inputs) ? Object.keys(inputs) : [])),
    events,
  };
}

/** Such a step runs beside the gate. Its result is its job's, and it posts nothing. */
function onlyProves(inputs: unknown): boolean {
  return Boolean(at(inputs, 'prove')) && at(inputs, 'lenses') === 'maintainability';
}

function parse(text: string): unknown {
  try {
    const document = parseDocument(text);
    return document.errors.length > 0 ? null : document.toJS();
  } catch {
    // An alias with no anchor, or too many of them.
    return null;
  }
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

function valuesOf(value: unknown): unknown[] {
  return isObject(value) ? Object.values(value) : [];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** The workflows in a work tree that run review-swarm, committed or not. */
export async function findWorkflows(workTree: string): Promise<GateWorkflow[]> {
  const names = await readdir(join(workTree, WORKFLOW_FOLDER)).catch(() => []);
  const paths = names.map((name) => `${WORKFLOW_FOLDER}/${name}`).filter(isWorkflowPath);
  const found = await Promise.all(
    paths
      .sort()
      .map(async (path) => readGateWorkflow(path, await readFile(join(workTree, path), 'utf8').catch(() => ''))),
  );
  return found.filter((workflow) => workflow !== null);
}
