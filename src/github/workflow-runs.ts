import * as z from 'zod/mini';
import { shortSha } from '../system/index.js';
import { fullName } from './address.js';
import type { Api, GitHub } from './connect.js';
import { hasStatus } from './errors.js';

export interface WorkflowRun {
  id: number;
  name: string;
  /** The name of the workflow's file, such as `ci.yml`. */
  workflow: string;
  event: string;
  commit: string;
  isFromFork: boolean;
  actor: string | null;
  /** Its conclusion, or its status until it has one. */
  state: string;
  isOver: boolean;
  /** In milliseconds since 1970. */
  changedAt: number;
  url: string;
}

export interface WorkflowJob {
  id: number;
  name: string;
  /** Its conclusion, or its status until it has one. */
  state: string;
  failedSteps: string[];
}

export interface Dispatch {
  workflow: string;
  ref: string;
  inputs: Record<string, string>;
}

type RunJson = Awaited<ReturnType<Api['rest']['actions']['getWorkflowRun']>>['data'];

const needs = 'actions: read';
const runDetails = z.object({ workflow_run_id: z.number() });

export async function readRun(github: GitHub, id: number): Promise<WorkflowRun> {
  const { data } = await github.call({ to: `read the workflow run ${id}`, needs }, (api) =>
    api.rest.actions.getWorkflowRun({ ...github.at, run_id: id }),
  );
  return runOf(github, data);
}

export async function listRunsOfCommit(github: GitHub, commit: string): Promise<WorkflowRun[]> {
  const runs = await github.call({ to: `list the workflow runs of ${shortSha(commit)}`, needs }, (api) =>
    api.paginate(api.rest.actions.listWorkflowRunsForRepo, { ...github.at, head_sha: commit, per_page: 100 }),
  );
  return runs.map((run) => runOf(github, run));
}

/** The last hundred that were started by hand or through the API, on this branch or tag. */
export async function listDispatchedRuns(github: GitHub, { workflow, ref }: Dispatch): Promise<WorkflowRun[]> {
  const branch = ref.replace(/^refs\/(heads|tags)\//, '');
  const query = { ...github.at, workflow_id: workflow, event: 'workflow_dispatch', branch, per_page: 100 };
  const { data } = await github.call({ to: `list the runs of the workflow ${workflow}`, needs }, (api) =>
    api.rest.actions.listWorkflowRuns(query),
  );
  return data.workflow_runs.map((run) => runOf(github, run));
}

/**
 * Resolves to the run's id, or to null from an older server, which does not say. A request may work and only its reply
 * be lost, so `findStarted` is asked before each further try.
 */
export function dispatchWorkflow(
  github: GitHub,
  { workflow, ref, inputs }: Dispatch,
  findStarted: () => Promise<number | null>,
): Promise<number | null> {
  const send = (more: object): Promise<number | null> =>
    github.call({ to: `start the workflow ${workflow} on ${ref}`, needs: 'actions: write' }, async (api, attempt) => {
      const started = attempt > 1 ? await findStarted() : null;
      if (started !== null) return started;
      const request = { ...github.at, workflow_id: workflow, ref, inputs, ...more };
      const { data } = await api.rest.actions.createWorkflowDispatch(request);
      return runDetails.safeParse(data).data?.workflow_run_id ?? null;
    });
  return send({ return_run_details: true }).catch((error: unknown) => {
    if (hasStatus(error, 422) && String(error).includes('return_run_details')) return send({});
    throw error;
  });
}

/** Those of the run's last attempt. */
export async function listJobs(github: GitHub, run: number): Promise<WorkflowJob[]> {
  const jobs = await github.call({ to: `list the jobs of the workflow run ${run}`, needs }, (api) =>
    api.paginate(api.rest.actions.listJobsForWorkflowRun, { ...github.at, run_id: run, per_page: 100 }),
  );
  return jobs.map(({ id, name, status, conclusion, steps = [] }) => ({
    id,
    name,
    state: conclusion ?? status,
    failedSteps: steps.filter((step) => step.conclusion === 'failure').map((step) => step.name),
  }));
}

/** The end of a job's log. Null if it has none, or if that has expired. */
export async function readJobLog(github: GitHub, job: number): Promise<string | null> {
  try {
    const { data } = await github.call({ to: `read the log of the job ${job}`, needs }, (api) =>
      api.rest.actions.downloadJobLogsForWorkflowRun({ ...github.at, job_id: job }),
    );
    return typeof data === 'string' ? data : null;
  } catch (error) {
    if (hasStatus(error, 404, 410)) return null;
    throw error;
  }
}

function runOf({ repo }: GitHub, run: RunJson): WorkflowRun {
  const workflow = run.path.replace(/@.*/, '').replace(/^\.github\/workflows\//, '');
  const isOver = run.status === 'completed';
  return {
    id: run.id,
    name: run.name ?? workflow,
    workflow,
    event: run.event,
    commit: run.head_sha,
    isFromFork: run.head_repository?.full_name.toLowerCase() !== fullName(repo).toLowerCase(),
    actor: run.actor?.login ?? null,
    state: (isOver ? run.conclusion : run.status) ?? 'unknown',
    isOver,
    changedAt: Date.parse(run.updated_at),
    url: run.html_url,
  };
}
