import { listFailedChecks } from '../github/index.js';
import { type Destination, postReview } from '../publish/index.js';
import {
  type Answer,
  type Estimate,
  type FailedCheck,
  type Progress,
  type Question,
  type Report,
  type ReviewRequest,
  answerQuestion,
  estimateReview,
  planReview,
  runReview,
} from '../review/index.js';
import type { Environment } from '../system/index.js';
import { type ChosenTarget, chooseTarget } from './choose-target.js';

export interface ReviewOptions {
  /** The repository, or a folder in it. By default, the process's folder. */
  cwd?: string;
  /** What to compare with. By default, the remote's default branch, else the local one. */
  base?: string;
  /** The commit to review. By default, the current branch and its uncommitted work. */
  head?: string;
  /** Reviews only what is staged. */
  staged?: boolean;
  /** The message that the staged or uncommitted work is about to be committed with. No line of it is a comment. */
  message?: string;
  /** A pull request's number or URL. */
  pr?: number | string;
  /** The pull request's repository, as `OWNER/NAME`. By default, `origin`. */
  repo?: string;
  /** By default, those of the config. */
  lenses?: string[];
  /** Each is `SPEC` or `LENS=SPEC`, as for `--model`. `['none']` runs the probes alone. */
  models?: string[];
  /** How hard the models think, as for `--effort`. By default, what the config says. */
  effort?: string;
  /** A config file to use in place of the base branch's. */
  config?: string;
  /** Runs the change's tests in a sandbox, as `--prove` does. */
  prove?: boolean;
  /** Files of SARIF or rdjson from your linters, as for `--import`. */
  imports?: string[];
  /** False asks the models even if a result for the same input is stored. */
  cache?: boolean;
  /** Where keys and tokens are read from. By default, `process.env`. */
  env?: Environment;
  /** Cancels the review, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (event: Progress) => void;
}

/** What the command line and the Action add. It is no part of the library's interface. */
export interface GateOptions
  extends ReviewOptions, Partial<Pick<ReviewRequest, 'startDir' | 'partial' | 'requireModel' | 'reuse'>> {
  /** What to review, if the caller has worked that out already. */
  chosen?: Pick<ReviewRequest, 'target' | 'clone' | 'lookUp' | 'conversation'> & Pick<ChosenTarget, 'hosted'>;
  postTo?: Destination;
}

/**
 * Reviews a change, and resolves to the report that `lens --format json` prints. A failed review resolves too. It rejects
 * when the review cannot start, or is cancelled.
 */
export function review(options: GateOptions = {}): Promise<Report> {
  return withRequest(options, async (request) => {
    return options.postTo ? postReview(options.postTo, request) : runReview(await planReview(request));
  });
}

/** Works out what `review` would send to the models, and sends nothing. */
export function dryRun(options: GateOptions): Promise<Estimate> {
  return withRequest(options, async (request) => estimateReview(await planReview(request)));
}

/** Has a model answer a question about the change. Null if there is no model. */
export function ask(question: Question, options: GateOptions): Promise<Answer | null> {
  return withRequest(options, async (request) => answerQuestion(await planReview(request), question));
}

/** The request has a signal of its own, which ends whatever timer or process is left when `use` has ended. */
async function withRequest<Result>(
  options: GateOptions,
  use: (request: ReviewRequest) => Promise<Result>,
): Promise<Result> {
  const { cwd = process.cwd(), env = process.env, signal: cancel } = options;
  cancel?.throwIfAborted();
  const own = new AbortController();
  const { signal } = own;
  cancel?.addEventListener('abort', () => own.abort(cancel.reason), { signal });
  try {
    const chosen = options.chosen ?? (await chooseTarget(options, { cwd, env, signal }));
    const hosted = options.postTo ?? chosen.hosted;
    let failed: Promise<FailedCheck[]> | undefined;
    return await use({
      ...chosen,
      failedChecks: hosted && (() => (failed ??= listFailedChecks(hosted.github, hosted.target.headSha))),
      cwd,
      startDir: options.startDir,
      env,
      lenses: options.lenses,
      models: options.models ?? [],
      effort: options.effort,
      configFile: options.config,
      partial: options.partial,
      prove: options.prove,
      imports: options.imports,
      requireModel: options.requireModel ?? false,
      reuse: options.reuse ?? (options.cache === false ? 'never' : 'same-input'),
      signal,
      onProgress: (event) => options.onProgress?.(event),
    });
  } finally {
    own.abort();
  }
}
