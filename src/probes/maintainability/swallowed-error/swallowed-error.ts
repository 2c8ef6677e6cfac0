import { type ChangedFile, type Hunk, basePath } from '../../../git/index.js';
import { foldHits } from '../../hits.js';
import { isOwnCode } from '../../own-code.js';
import type { Hit, Probe } from '../../probe.js';
import { noticeNoGrammar, noticeUnparsed } from '../../unchecked.js';
import { likeness } from '../likeness.js';
import { type Swallow, findSwallows } from './find-swallows.js';
import { isIdiom, isMinor } from './idioms.js';

const HANDLE = 'Handle the error, log it or let it through. If it is safe to ignore, say why in a comment.';
const WORDING: Record<Swallow['kind'], { title: string; cure: string }> = {
  catch: { title: 'An empty `catch` hides the error', cure: HANDLE },
  promise: { title: 'An empty `.catch()` hides the rejection', cure: HANDLE },
  except: {
    title: 'An `except` that does nothing hides every exception',
    cure: 'Name the exception that is expected, or log it. If all are safe to ignore, say why in a comment.',
  },
  rescue: { title: 'A `rescue` that does nothing hides every error', cure: HANDLE },
  'error-check': { title: 'The error is checked, and then nothing is done', cure: HANDLE },
  'or-true': {
    title: 'A build or test command can no longer fail',
    cure: 'Let the command fail. If its failure is acceptable, say why in a comment.',
  },
  'continue-on-error': {
    title: '`continue-on-error` keeps the workflow green when this fails',
    cure: 'Remove it, or act on the `outcome` in a later step. If the failure is acceptable, say why in a comment.',
  },
};

export const swallowedError: Probe = {
  rule: 'maintainability/swallowed-error',
  severity: 'concern',
  summary: 'A new empty catch, `except: pass`, `|| true` on a build or test, or `continue-on-error` gives no reason.',
  async run(context) {
    const read: FileSwallows[] = [];
    noticeNoGrammar(context, 'maintainability');
    for (const file of context.change.files.filter(({ hunks }) => hunks.length > 0)) {
      const after = isOwnCode(file.path) && file.after.length > 0 ? await findSwallows(file.path, file.after) : [];
      if (after !== null) read.push({ file, after, before: [] });
      else noticeUnparsed(context, file);
    }

    // Most changes touch no handler, and then the old versions need not be parsed.
    if (newSwallows(read).length === 0) return [];
    for (const each of read) each.before = (await findSwallows(basePath(each.file), each.file.before)) ?? [];
    const hits = newSwallows(read).map(({ file, swallow }) => hitFor(file, swallow, context.isSeverityNamed));
    // They are one habit of one author, so one finding lists them all, and another the idioms.
    return [hits.filter(({ excused }) => !excused), hits.filter(({ excused }) => excused)].flatMap((group) =>
      foldHits(group, (count) => `Errors are swallowed in ${count} places`, 1),
    );
  },
};

function hitFor(file: ChangedFile, swallow: Swallow, isSeverityNamed: boolean): Hit {
  const { kind, line, endLine } = swallow;
  const { title, cure } = WORDING[kind];
  const body = `When the code that this guards fails, the work goes on as if it had not, and no reason is given. ${cure}`;
  const excused = isIdiom(swallow, file) || (!isSeverityNamed && isMinor(swallow, file));
  return { title, body, path: file.path, line, endLine, excused };
}

interface FileSwallows {
  file: ChangedFile;
  before: Swallow[];
  after: Swallow[];
}

interface Touched {
  file: ChangedFile;
  swallow: Swallow;
  hunks: Hunk[];
  words: Set<string>;
}

/** Ways to tell that a handler is an old one, surest first: moved, moved and edited, edited in place. */
const SAME: ((now: Touched, old: Touched) => boolean)[] = [
  (now, old) => likeness(now.words, old.words) === 1,
  (now, old) => likeness(now.words, old.words) >= 0.5,
  (now, old) => now.hunks.some((hunk) => old.hunks.includes(hunk)),
];

/** The unexplained handlers that the change wrote or emptied. Each one that it took away accounts for one of them. */
function newSwallows(files: readonly FileSwallows[]): { file: ChangedFile; swallow: Swallow }[] {
  let added = files.flatMap(({ file, after }) => touched(file, after, 'new'));
  const removed = files.flatMap(({ file, before }) => touched(file, before, 'old'));
  for (const isSame of SAME) {
    added = added.filter((now) => {
      const at = removed.findIndex((old) => old.swallow.kind === now.swallow.kind && isSame(now, old));
      if (at >= 0) removed.splice(at, 1);
      return at < 0;
    });
  }
  return added.filter(({ swallow }) => !swallow.commented);
}

function touched(file: ChangedFile, swallows: readonly Swallow[], side: 'old' | 'new'): Touched[] {
  return swallows.flatMap((swallow) => {
    // A hunk with no lines on this side lies between two lines, and counts if both are the handler's.
    const hunks = file.hunks.filter(
      (hunk) => hunk[`${side}Start`] <= swallow.endLine && hunk[`${side}Start`] + hunk[`${side}Count`] > swallow.line,
    );
    return hunks.length > 0 ? [{ file, swallow, hunks, words: new Set(swallow.guarded.match(/\w+/g)) }] : [];
  });
}
