// Code alone decides whether a reproduction holds.
import { isTestPath, readTree } from '../../git/index.js';
import type { Finding, Proof } from '../../probes/index.js';
import type { Overlay } from '../../sandbox/index.js';
import { clip, withCommas } from '../../system/index.js';
import type { Review } from '../plan.js';
import { effectOf, endingOf, isGreen, passedTests, redTests } from './compare-runs.js';
import { applyReplacements } from './edits/edit.js';
import { endOf, patienceFor, storedText } from './proof-context.js';
import type { Prover, Run } from './prover.js';

export interface Reproduction {
  command: string;
  files: Overlay;
}

/** For each command of a model's. */
export const COMMAND_LIMIT_MS = 180_000;
/** A reproduction is shown in a comment, and kept there for the next push. */
const MOST_CHARACTERS = 12_000;

/** Why a model's files cannot be written, or null. It may add files and replace tests, but not the code that is judged. */
export async function problemWith({ repo, change }: Review, { command, files }: Reproduction): Promise<string | null> {
  if (JSON.stringify([command, files]).length > MOST_CHARACTERS) {
    return `it is longer than ${withCommas(MOST_CHARACTERS)} characters`;
  }
  const trees = await Promise.all([readTree(repo, change.head), readTree(repo, change.base)]);
  for (const path of Object.keys(files)) {
    if (!isPlainPath(path)) return `${JSON.stringify(clip(path, 100))} is not a plain path inside the repository`;
    if (!isTestPath(path) && trees.some((tree) => tree.has(path))) return `it replaces ${path}, which is not a test`;
  }
  return null;
}

export function isPlainPath(path: string): boolean {
  return path.split('/').every((part) => !/^(|\.|\.\.|\.git)$|\p{C}/iu.test(part));
}

/** It holds if it fails at the head, twice, and passes at the base or with the finding's suggestion. */
export async function judgeReproduction(
  review: Review,
  prover: Prover,
  finding: Finding,
  given: Reproduction,
): Promise<Proof> {
  const [head, base] = [prover.fresh('head'), prover.fresh('base')];
  const trial = { ...given, limitMs: COMMAND_LIMIT_MS, again: true };
  const proof = async (status: Proof['status'], run: Run, reason: string): Promise<Proof> => ({
    status,
    command: given.command,
    files: { ...given.files },
    output: await endOf(review, run.output),
    reason: await review.redactor.text(reason),
  });
  try {
    const first = await head.run(trial);
    if (first.code === 0) return await proof('not-reproduced', first, 'It passes at the head.');
    if (!didRun(first))
      return await proof('not-reproduced', first, `At the head it ${endingOf(first)}, so it never ran.`);

    // The suggestion would be written over such a file, and so take the failing test away.
    const isOverwritten = finding.path !== null && Object.hasOwn(given.files, finding.path);
    const cure = isOverwritten ? null : await suggestedFiles(review, finding);
    const isCured = cure !== null && passes(await head.run({ ...trial, files: { ...given.files, ...cure } }));
    const before = await base.run(trial).catch((error: unknown) => (isCured ? null : Promise.reject(error)));
    const passedBefore = before !== null && passes(before);
    if (!isCured && !passedBefore) {
      const tried = cure === null ? 'at the base' : 'at the base and with the suggestion';
      return await proof('not-reproduced', before ?? first, `It fails ${tried} too.`);
    }
    const second = await head.run(trial);
    if (second.code === 0 || !didRun(second)) {
      const how = second.code === 0 ? 'passed' : 'could not start';
      return await proof('not-reproduced', first, `It failed at the head once, and ${how} on a second run.`);
    }
    const where = [passedBefore && 'at the base', isCured && 'with the suggestion'].filter(Boolean).join(' and ');
    const reproduced = await proof('reproduced', first, `It fails at the head, and passes ${where}.`);
    const verified = isCured && (await keepsTestsGreen(prover, cure).catch(() => false));
    return verified ? { ...reproduced, verified } : reproduced;
  } finally {
    await Promise.all([head.remove(), base.remove()]);
  }
}

/** A shell gives 126 and 127 for a program that it could not start. */
function didRun({ code, built, stopped }: Run): boolean {
  return code !== 126 && code !== 127 && (built || stopped === null);
}

/** A test that is skipped has shown nothing. */
function passes(run: Run): boolean {
  return isGreen(run) && (run.tests === null || passedTests(run).length > 0);
}

async function suggestedFiles(
  review: Review,
  { path, line, endLine, side, suggestion }: Finding,
): Promise<Overlay | null> {
  if (suggestion === null || path === null || line === null || side !== 'head') return null;
  const text = await storedText(review, 'head', path);
  const lines = suggestion === '' ? [] : suggestion.replace(/\r?\n$/, '').split(/\r?\n/);
  return text === null
    ? null
    : { [path]: applyReplacements(text, [{ line, count: (endLine ?? line) - line + 1, lines }]) };
}

/** In a sandbox of its own, since the reproduction may have left anything behind in the last one. */
async function keepsTestsGreen(prover: Prover, cure: Overlay): Promise<boolean> {
  const { suite, hasTests } = await prover.setup('head');
  if (!hasTests) return false;
  const before = await prover.headRun();
  const checkout = prover.fresh('head');
  const after = await checkout
    .run({ command: suite.command, files: cure, limitMs: patienceFor(before) })
    .finally(() => checkout.remove());
  return isGreen(after)
    ? passedTests(after).length >= passedTests(before).length
    : effectOf(after, before) === 'unnoticed';
}

/** What became of a reproduction from an earlier push. Null if it no longer runs, and so cannot tell. */
export async function runAgain(review: Review, prover: Prover, proof: Proof): Promise<'fixed' | Proof | null> {
  const { command, files } = proof;
  if (command === null || (await problemWith(review, { command, files })) !== null) return null;
  const checkout = prover.fresh('head');
  const trial = { command, files, limitMs: COMMAND_LIMIT_MS, again: true };
  try {
    const run = await checkout.run(trial);
    if (passes(run)) return passes(await checkout.run(trial)) ? 'fixed' : null;
    const isLoaded = run.built && redTests(run).every(({ status }) => status === 'failed');
    if (run.code === 0 || !didRun(run) || !isLoaded) return null;
    return {
      ...proof,
      output: await endOf(review, run.output),
      reason: 'It still fails at the head.',
      verified: undefined,
    };
  } finally {
    await checkout.remove();
  }
}
