import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { about, list, text } from '../../../config/parsing.js';
import {
  type Dispatch,
  type GitHub,
  GitHubError,
  defaultBranch,
  dispatchWorkflow,
  listDispatchedRuns,
  whoAmI,
} from '../../../github/index.js';
import { Outage, digestOf, parseJson } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { matchesWildcard, notListed, unlistedNames } from '../limits.js';
import { jsonOutcome } from '../outside.js';
import { mappingParameter, optional, textParameter, withDefault } from '../parameters.js';
import { refField, workflowField } from './fields.js';
import { inspectGitHub, withGitHub } from './with-github.js';

/** A run is listed some seconds after it was asked for. One that is not there after these pauses was never started. */
const LISTING_WAITS_MS = [0, 2000, 4000, 8000, 16_000];

/** How far a start has got. It is noted before the request is sent, and again after it. */
const progressSchema = z.object({
  /** The highest id of an earlier run. */
  after: z.number(),
  isAccepted: z.boolean(),
  id: z.nullable(z.number()),
});
type Progress = z.output<typeof progressSchema>;

interface Start {
  github: GitHub;
  dispatch: Dispatch;
  signal: AbortSignal;
  /** Null if no request can have arrived. */
  progress: Progress | null;
  save(progress: Progress | null): Promise<void>;
}

export const workflowStart: Action = defineAction({
  type: 'github.workflow.start',
  description: "Starts one of the repository's GitHub workflows, once. Gives the id of its run.",
  traits: { breadth: BREADTH.runsCode, outside: { forModels: false, permissions: () => ({ actions: 'write' }) } },
  parameters: {
    workflow: textParameter('The name of its file, such as ci.yml', workflowField),
    ref: optional(textParameter('The branch or tag to run it on, if not the default branch', refField)),
    inputs: withDefault(mappingParameter('Its inputs', /^[A-Za-z_][\w-]*$/, 'a name of letters, digits, - and _'), {}),
  },
  limits: {
    allowed_workflows: about('The names of their files', list(workflowField)),
    allowed_refs: about('What `ref` may be, such as `drive/*`', z._default(list(text('a branch or tag')), [])),
    allowed_inputs: about('Names, which may hold `*`', z._default(list(text("an input's name")), [])),
  },
  refusals: {
    workflow: (name, { allowed_workflows: names }) =>
      names.includes(name) ? null : notListed(name, 'allowed_workflows', names),
    ref: (ref, { allowed_refs: refs }) =>
      ref === null || refs.some((pattern) => matchesWildcard(pattern, ref))
        ? null
        : notListed(ref, 'allowed_refs', refs),
    inputs: (inputs, { allowed_inputs }) => unlistedNames(inputs, 'allowed_inputs', allowed_inputs),
  },
  inspect: inspectGitHub,
  async run({ workflow, ref, inputs }, _, context) {
    const key = `start ${digestOf([workflow, ref, inputs]).slice(0, 16)}`;
    let progress = progressSchema.safeParse(parseJson(context.step?.earlier[key] ?? '')).data ?? null;
    return withGitHub(context, { actions: 'write' }, async (github, step) => {
      const dispatch = { workflow, ref: ref ?? (await defaultBranch(github)), inputs };
      const save = (next: Progress | null): Promise<void> => step.note(key, JSON.stringify((progress = next)));
      const id = await startOnce({ github, dispatch, signal: context.signal, progress, save });
      return jsonOutcome({ workflow, ref: dispatch.ref, run: id, url: `${github.url}/actions/runs/${id}` });
    });
  },
});

async function startOnce(start: Start): Promise<number> {
  const { github, dispatch, progress, save } = start;
  if (progress?.id) return progress.id;
  const after = progress?.after ?? Math.max(0, ...(await listDispatchedRuns(github, dispatch)).map((run) => run.id));
  const find = (): Promise<number | null> => findStarted(start, after);

  let id = progress === null ? null : await find();
  if (id === null && !progress?.isAccepted) {
    await save({ after, isAccepted: false, id });
    id = await dispatchWorkflow(github, dispatch, find).catch(async (error: unknown) => {
      // Otherwise a resume, much later, could take someone else's run for this one.
      if (progress === null && error instanceof GitHubError && error.denied) await save(null);
      throw error;
    });
    if (id === null) await save({ after, isAccepted: true, id });
    id ??= await find();
  }
  if (id === null)
    throw new Outage(`GitHub agreed to start ${dispatch.workflow}, and lists no run of it.`, "Check GitHub's status.");
  await save({ after, isAccepted: true, id });
  return id;
}

/** The first run that this account has started since the run `after`. */
async function findStarted({ github, dispatch, signal }: Start, after: number): Promise<number | null> {
  const me = await whoAmI(github);
  for (const wait of LISTING_WAITS_MS) {
    await sleep(wait, null, { signal }).catch(() => signal.throwIfAborted());
    const own = (await listDispatchedRuns(github, dispatch)).filter(({ id, actor }) => id > after && actor === me);
    if (own.length > 0) return Math.min(...own.map(({ id }) => id));
  }
  return null;
}
