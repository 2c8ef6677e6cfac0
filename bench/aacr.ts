// How well a model's findings agree, by file and line, with the review comments of AACR-Bench.
//   node bench/run.mjs aacr DATA CLONES --model SPEC [--limit N]
// DATA is a checkout of https://github.com/alibaba/aacr-bench (Zhang et al. 2026, arXiv:2601.19494, Apache-2.0), whose
// comments were written by people and by models, and checked by its annotators. CLONES holds OWNER/NAME for each repository.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findClone } from '../src/git/clone.js';
import { assignModels, openModels } from '../src/models/assign-models.js';
import { type Usage, addUsage, noUsage } from '../src/models/model.js';
import { planReview } from '../src/review/plan-review.js';
import { runReview } from '../src/review/run-review.js';
import { messageOf } from '../src/system/errors.js';
import { interruptSignal } from '../src/system/signals.js';
import { type Pull, readPulls } from './aacr/read-pulls.js';
import { type Place, type Reviewed, sameFile, sameLines, score } from './aacr/score.js';
import { printRow } from './support/print.js';

const USAGE = 'Usage: node bench/run.mjs aacr DATA CLONES --model SPEC [--limit N]';
const { env } = process;
const signal = interruptSignal();

interface Outcome extends Reviewed {
  usage: Usage;
  error: string | null;
}

/** A mistyped model would otherwise be an error of every pull request. */
async function checkModel(model: string): Promise<void> {
  const { inPlay } = assignModels({
    lenses: ['all'],
    knownLenses: ['all'],
    flags: [model],
    configured: {},
    env,
    requireModel: true,
  });
  await Promise.all(inPlay.map(openModels({ env, cwd: process.cwd() })));
}

async function whatIsMissing({ clone, base, head }: Pull): Promise<string | null> {
  const git = clone === null ? undefined : (await findClone(clone, env, signal))?.git;
  if (!git) return 'clone';
  return (await git.commit(base)) && (await git.commit(head)) ? null : 'commit';
}

/** A review that fails still counts: the comments that it did not find are missed. */
async function review({ clone, base, head, expected }: Pull, model: string): Promise<Outcome> {
  try {
    const plan = await planReview({
      cwd: clone ?? '',
      startDir: process.cwd(),
      env,
      target: { kind: 'local', base, head },
      models: [model],
      requireModel: true,
      // A stored result would count as no tokens.
      reuse: 'never',
      signal,
      onProgress: () => undefined,
    });
    const { lenses } = await runReview(plan).finally(() => plan.stop.abort());
    // A note asks for nothing, so it is not a review comment.
    const findings = lenses.flatMap((lens) => lens.findings).filter(({ severity }) => severity !== 'note');
    return {
      expected,
      found: findings.map(({ path, side, line, endLine }): Place => ({
        path,
        side,
        lines: line === null ? null : [line, endLine ?? line],
      })),
      usage: lenses.map(({ usage }) => usage).reduce(addUsage, noUsage()),
      error: lenses.find(({ error }) => error !== null)?.error ?? null,
    };
  } catch (error) {
    signal.throwIfAborted();
    return { expected, found: [], usage: noUsage(), error: messageOf(error) };
  }
}

function print(outcomes: readonly Outcome[], counts: Record<string, number>): void {
  const percent = (ratio: number | null): string => (ratio === null ? 'n/a' : `${(100 * ratio).toFixed(1)}%`);
  printRow(...Object.keys(counts));
  printRow(...Object.values(counts));
  console.log();
  printRow('Matched by', 'Findings', 'Comments', 'Matches', 'Precision', 'Recall', 'F1');
  for (const [name, matcher] of Object.entries({ file: sameFile, line: sameLines })) {
    const { found, expected, matched, precision, recall, f1 } = score(outcomes, matcher);
    printRow(name, found, expected, matched, ...[precision, recall, f1].map(percent));
  }
  const usage = outcomes.map((each) => each.usage).reduce(addUsage, noUsage());
  console.log();
  printRow('Requests', 'Input tokens', 'Of them cached', 'Output tokens');
  printRow(usage.requests, usage.inputTokens, usage.cachedTokens, usage.outputTokens);
}

async function main(): Promise<number> {
  const options = { model: { type: 'string' }, limit: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [data, clones, extra] = positionals;
  if (!data || !clones || extra || !values.model || !/^[1-9]\d*$/.test(values.limit ?? '1')) throw new Error(USAGE);
  await checkModel(values.model);
  const pulls = readPulls(data, resolve(clones));
  const outcomes: Outcome[] = [];
  const skipped: string[] = [];
  for (const pull of pulls) {
    const reason = (await whatIsMissing(pull)) ?? (outcomes.length < Number(values.limit ?? Infinity) ? null : 'limit');
    if (reason === 'commit')
      console.error(`${pull.url}: its clone lacks a commit. Run: git fetch origin ${pull.base} ${pull.head}`);
    if (reason !== null) {
      skipped.push(reason);
      continue;
    }
    const outcome = await review(pull, values.model);
    console.error(
      `${pull.url}: ${outcome.error === null ? `${outcome.found.length} found` : `error: ${outcome.error}`}`,
    );
    outcomes.push(outcome);
  }
  const errors = outcomes.filter(({ error }) => error !== null).length;
  const count = (reason: string): number => skipped.filter((each) => each === reason).length;
  print(outcomes, {
    'Pull requests': pulls.length,
    Scored: outcomes.length,
    'Of them with errors': errors,
    'No clone': count('clone'),
    'No commit': count('commit'),
    'Past the limit': count('limit'),
  });
  return errors > 0 || outcomes.length === 0 ? 1 : 0;
}

process.exitCode = await main().catch((error: unknown) => {
  console.error(messageOf(error));
  return signal.aborted ? 130 : 2;
});
