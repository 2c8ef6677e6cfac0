import { type ChangedFile, basePath } from '../../git/change.js';
import { foldHits } from '../fold-hits.js';
import { isOwnCode } from '../is-own-code.js';
import { noticeNoGrammar, noticeUnparsed } from '../notice-no-grammar.js';
import type { Hit, Probe } from '../probe.js';
import { type Swallow, findSwallows } from './swallowed-error/find-swallows.js';
import { isIdiom } from './swallowed-error/is-idiom.js';
import { type FileSwallows, newSwallows } from './swallowed-error/new-swallows.js';

/** Each is mended on its own line, so more are shown than of other rules. */
const MOST_HITS = 10;
const HANDLE = 'Handle the error, log it or let it through. If it is safe to ignore, say why in a comment.';
const WORDING: Record<Swallow['kind'], { title: string; cure: string }> = {
  catch: { title: 'An empty `catch` hides the error', cure: HANDLE },
  promise: { title: 'An empty `.catch()` hides the rejection', cure: HANDLE },
  except: {
    title: 'An `except` that does nothing hides every exception',
    cure: 'Name the exception that is expected, or log it. If all are safe to ignore, say why in a comment.',
  },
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
    const hits = newSwallows(read).map(({ file, swallow }) => hitFor(file, swallow));
    return foldHits(hits, (count) => `${count} more errors are swallowed`, MOST_HITS);
  },
};

function hitFor(file: ChangedFile, swallow: Swallow): Hit {
  const { kind, line, endLine } = swallow;
  const { title, cure } = WORDING[kind];
  const body = `When the code that this guards fails, the work goes on as if it had not, and no reason is given. ${cure}`;
  return { title, body, path: file.path, line, endLine, excused: isIdiom(swallow, file) };
}
