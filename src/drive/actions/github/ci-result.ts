import * as z from 'zod/mini';
import { about, convert, expand, expected, number, text } from '../../../config/parsing.js';
import {
  type GitHub,
  type WorkflowRun,
  defaultBranch,
  listJobs,
  listOtherChecks,
  listRequiredChecks,
  listRunsOfCommit,
  readRun,
} from '../../../github/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, shortSha } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { jsonOutcome } from '../outside.js';
import { type Parameter, count, integerParameter, listParameter, optional, textParameter } from '../parameters.js';
import { describeFailure } from './describe-failure.js';
import { refField, workflowField } from './fields.js';
import { type CiFacts, type RunWithJobs, currentRuns, judgeCi } from './judge-ci.js';
import { inspectGitHub, withGitHub } from './with-github.js';

const A_COMMIT = "a commit's full id, such as {{delivery.commit}} gives";
const commitField = convert(
  text(A_COMMIT, (id) => (/^[\da-f]{40}$/i.test(id) ? null : expected(A_COMMIT, id))),
  (id) => id.toLowerCase(),
);
const settleField = number('a whole number of seconds', Number.isSafeInteger);

/** So that a variable can leave it out. */
function orEmpty<Value>(parameter: Parameter<Value>): Parameter<Value> {
  return { ...parameter, field: expand((value) => (value === '' ? undefined : value), parameter.field) };
}

interface Question {
  commit: string;
  workflow: string | null;
  run: number | null;
  checks: string[] | null;
  base: string | null;
}

function permissions(params: { workflow?: unknown; run?: unknown } | null): Record<string, 'read'> {
  return params?.workflow || params?.run ? { actions: 'read' } : { actions: 'read', checks: 'read', statuses: 'read' };
}

export const ciResult: Action = defineAction({
  type: 'github.ci.result',
  description: "Gives CI's result for one commit: pending or passed. Fails, with the end of the logs, if CI failed.",
  traits: { breadth: BREADTH.edits, outside: { forModels: true, permissions } },
  parameters: {
    commit: textParameter("The commit's full id", commitField),
    workflow: orEmpty(
      optional(textParameter('Count only this workflow, such as ci.yml. Empty counts all', workflowField)),
    ),
    run: optional(integerParameter('Count only the workflow run with this id', count)),
    checks: optional(listParameter('The names of jobs or checks that must have run and succeeded', text('a name'))),
    base: optional(textParameter('The branch whose required checks count, if not the default branch', refField)),
  },
  limits: {
    settle_sec: about(
      'With no `workflow` or `run`, how long all must have been quiet before a pass',
      z._default(settleField, 60),
    ),
  },
  inspect: inspectGitHub,
  run: (question, { settle_sec }, context) =>
    withGitHub(context, permissions(question), async (github) => {
      const { commit, workflow, run, checks } = question;
      const facts =
        workflow === null && run === null
          ? { ...(await readAll(github, question, context.env)), settleMs: settle_sec * 1000 }
          : { runs: await withJobs(github, await chosenRuns(github, question)), others: [], required: [], settleMs: 0 };
      const verdict = judgeCi({ ...facts, named: checks ?? [] }, Date.now());
      if (verdict.status === 'failed') throw new StepFailure(await describeFailure(github, commit, verdict));
      const outcome = jsonOutcome({ ...verdict, commit, runs: facts.runs.map(({ url }) => url) });
      return verdict.status === 'pending' ? { ...outcome, pending: true } : outcome;
    }),
});

async function chosenRuns(github: GitHub, { commit, workflow, run: id }: Question): Promise<WorkflowRun[]> {
  const isChosen = (run: WorkflowRun): boolean => workflow === null || run.workflow === workflow;
  if (id === null) return currentRuns(await listRunsOfCommit(github, commit), commit).filter(isChosen);
  const run = await readRun(github, id);
  if (currentRuns([run], commit).some(isChosen)) return [run];
  throw new StepFailure(
    `The run ${id} is one of ${run.workflow}, for the event ${run.event} on ${shortSha(run.commit)}. ` +
      `It is no test of ${shortSha(commit)}${workflow ? ` by ${workflow}` : ''}. Check that the branch has not moved.`,
  );
}

/** Everything but review-swarm's own: a review is not CI, and the job that runs drive would wait for itself. */
async function readAll(
  github: GitHub,
  { commit, checks, base }: Question,
  env: Environment,
): Promise<Pick<CiFacts, 'runs' | 'others' | 'required'>> {
  const required = await listRequiredChecks(github, base ?? (await defaultBranch(github)));
  const others = await listOtherChecks(github, commit);
  const runs = await withJobs(github, currentRuns(await listRunsOfCommit(github, commit), commit));

  const isOwnName = (name: string): boolean => /^review-swarm($|[/ ])/.test(name) && !checks?.includes(name);
  const isOwn = ({ id, name, workflow }: WorkflowRun): boolean =>
    isOwnName(name) || `${id}` === env.GITHUB_RUN_ID || Boolean(env.GITHUB_WORKFLOW_REF?.includes(`/${workflow}@`));
  const counted = runs.filter((run) => !isOwn(run));
  const hasJob = (among: RunWithJobs[], name: string): boolean =>
    among.some(({ jobs }) => jobs.some((job) => job.name === name));
  const counts = (name: string): boolean => !isOwnName(name) && (hasJob(counted, name) || !hasJob(runs, name));
  return { runs: counted, others: others.filter(({ name }) => counts(name)), required: required.filter(counts) };
}

async function withJobs(github: GitHub, runs: readonly WorkflowRun[]): Promise<RunWithJobs[]> {
  const read: RunWithJobs[] = [];
  for (const run of runs) read.push({ ...run, jobs: await listJobs(github, run.id) });
  return read;
}
