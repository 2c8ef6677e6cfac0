import type { LineBreak } from '../../../review/index.js';
import { clip, listSome, plural } from '../../../system/index.js';
import type { CommandRun } from '../verify-commands.js';

export interface Tried {
  edit: LineBreak;
  outcome: 'noticed' | 'not noticed' | 'shows nothing';
}

/** At most `most` items, at even distances. The same code always gets the same edits. */
export function spreadOut<Item>(items: readonly Item[], most: number): Item[] {
  return items.filter((_, i) => (i * most) % items.length < most);
}

/** Only a test that fails, or never ends, has noticed. `run` is null if the edit did not build. */
export function outcomeOf(run: Omit<CommandRun, 'transcript'> | null): Tried['outcome'] {
  if (run === null) return 'shows nothing';
  if (run.isTimedOut || run.tests?.some(({ status }) => status === 'failed')) return 'noticed';
  return run.code === 0 ? 'not noticed' : 'shows nothing';
}

/** `least` is a percentage. A failure holds the patch of each edit that went unnoticed. */
export function judgeEdits(
  tried: readonly Tried[],
  { least, possible, tests }: { least: number; possible: number; tests: number },
): { output: string; failure: string | null } {
  const survivors = tried.flatMap(({ edit, outcome }) => (outcome === 'not noticed' ? edit : []));
  const noticed = tried.filter(({ outcome }) => outcome === 'noticed').length;
  const counted = noticed + survivors.length;
  if (counted === 0) {
    const why = `None of the ${plural(tried.length, 'edit')} shows anything: with each, the code failed to build or load.`;
    return { output: why, failure: `${why} Call the code from inside the tests, and not while they load.` };
  }
  const percentage = Math.floor((100 * noticed) / counted);
  const score = `${plural(tests, 'test')} noticed ${noticed} of ${plural(counted, 'breaking edit')} (${percentage}%, and ${least}% is needed).`;
  const places = new Set(survivors.map(({ path, line }) => `${path}:${line}`));
  const output = [
    score,
    places.size > 0 && `Not noticed: ${listSome([...places], 20)}.`,
    counted < tried.length &&
      `Left out, because the code did not build or load: ${plural(tried.length - counted, 'edit')}.`,
    tried.length < possible && `Of ${possible} possible edits, ${tried.length} were tried (\`maxEdits\`).`,
  ]
    .filter(Boolean)
    .join('\n');
  if (percentage >= least) return { output, failure: null };
  const cure =
    'The tests still pass with each edit below. Add tests that fail with them. Skip an edit that changes nothing.';
  return { output, failure: [`${score} ${cure}`, ...survivors.map(patchOf)].join('\n\n') };
}

const LONGEST_LINE = 400;

function patchOf({ path, line, before, after }: LineBreak): string {
  const lines =
    after === ''
      ? [`@@ -${line} +${line - 1},0 @@`, `-${before}`]
      : [`@@ -${line} +${line} @@`, `-${before}`, `+${after}`];
  return [`--- a/${path}`, `+++ b/${path}`, ...lines.map((each) => clip(each, LONGEST_LINE))].join('\n');
}
