import { type ChangedFile, basePath, isUnread, readDiff } from '../../../git/index.js';
import { type PathTest, listSome, matchGlobs } from '../../../system/index.js';
import { byScope } from '../../hits.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';

const FOLDER = /^\.review-swarm(\/|$)/;
const CONFIG = /^\.review-swarm\/config\.ya?ml$/;
const LENS = /^\.review-swarm\/lenses\//;
const WORKFLOW = /^\.github\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$/s;
/** As an Action, a package or a command. A path such as `.review-swarm/**` in a filter runs nothing. */
const RUNS =
  /\buses["']?:.*(?<!\.)review-swarm\b(?!-)|(?<![.\w-])review-swarm(@\S+)?(\/dist\/cli\.js)?["']?\s+(lens|aggregate|\\$)|\b(npx|dlx|bunx) .*\breview-swarm\b|\bnpm run lens\b/;
const MOST_HITS = 3;

export const gateEdit: Probe = {
  rule: 'structure/gate-edit',
  severity: 'concern',
  summary: "The change edits the review's own config, lenses or workflow, or a file that the config extends.",
  ignoresLensPaths: true,
  async run(context) {
    const { change, repo, notice } = context;
    const places = placesOf(context);
    const isSetting = (file: ChangedFile): boolean => kindOf(file, places) !== 'workflow';
    const touched = change.files.filter((file) => isSetting(file) || isAt(file, (path) => WORKFLOW.test(path)));
    // `ignore` does not hide these files.
    const hidden = touched.filter(({ skipped }) => skipped !== null).flatMap((file) => [file.path, basePath(file)]);
    const read = hidden.length > 0 ? await readDiff(repo, change.base, change.head, { paths: hidden }) : [];
    const files = touched.map((file) => read.find(({ path }) => path === file.path) ?? file);
    const unread = files.filter((file) => isUnread(file) && !isSetting(file)).map(({ path }) => path);
    if (unread.length > 0) notice(`Could not read ${listSome(unread)} to tell whether it runs the review.`);

    const isLesser = (file: ChangedFile): number => Number(['lens', 'other'].includes(kindOf(file, places)));
    const edits = files
      .filter((file) => isSetting(file) || runsReview(file.before) || runsReview(file.after))
      .sort((a, b) => isLesser(a) - isLesser(b));
    const hits = byScope(context, edits, ({ path }) => path).flatMap((scoped) =>
      scoped
        .slice(0, MOST_HITS)
        .map((file, i) => hitFor(context, file, i === MOST_HITS - 1 ? scoped.slice(MOST_HITS) : [])),
    );
    return Promise.all(hits);
  },
};

type Kind = 'config' | 'extended' | 'lens' | 'other' | 'workflow';

/** Where each kind of file is read from. The first that holds a file tells its kind. */
function placesOf({ settingsFiles = [] }: ProbeContext): Map<Kind, PathTest> {
  const isExtended = matchGlobs(settingsFiles);
  return new Map<Kind, PathTest>([
    ['config', (path) => CONFIG.test(path)],
    ['lens', (path) => LENS.test(path) || (isExtended(path) && path.endsWith('.md'))],
    ['extended', isExtended],
    ['other', (path) => FOLDER.test(path)],
    ['workflow', (path) => WORKFLOW.test(path)],
  ]);
}

function isAt(file: ChangedFile, place: PathTest): boolean {
  return place(file.path) || place(basePath(file));
}

function kindOf(file: ChangedFile, places: ReadonlyMap<Kind, PathTest>): Kind {
  return [...places].find(([, place]) => isAt(file, place))?.[0] ?? 'workflow';
}

function runsReview(lines: readonly string[]): boolean {
  const code = lines.map((line) => line.slice(0, 500).replace(/(^|\s)#.*/, ''));
  const has = (pattern: RegExp): boolean => code.some((line) => pattern.test(line));
  // A copy of the Action that is kept in the repository is called by its path, so only the workflow's name tells.
  return has(RUNS) || (has(/\buses:\s*["']?\.\//) && has(/^name:.*review-swarm/));
}

async function hitFor(context: ProbeContext, file: ChangedFile, rest: readonly ChangedFile[]): Promise<Hit> {
  const { path, oldPath, status, hunks } = file;
  const kind = kindOf(file, placesOf(context));
  const verb = { added: 'adds', copied: 'adds', modified: 'edits', deleted: 'deletes', renamed: 'renames' }[status];
  const what = {
    config: "the review's own config",
    extended: "a file that the review's config extends",
    lens: "one of the review's own lenses",
    other: "a file in the review's own folder",
    workflow: 'a workflow that runs the review',
  }[kind];
  const effect =
    kind === 'workflow'
      ? "This review used the base branch's config and lenses, but on `pull_request` GitHub runs the pull request's own version of the workflow, so this edit may already have shaped the checks."
      : "This review used the base branch's version. Once merged, the edit applies to every later change.";
  const loosened = await loosenedBy(context, file, kind);
  const paragraphs = [
    `${oldPath === null ? '' : `It was \`${oldPath}\`. `}${effect} Have someone who owns the gate approve it.`,
    loosened.length > 0 ? `What may loosen the gate: it ${listSome(loosened, 10)}.` : '',
    rest.length > 0 ? `The change also touches ${listSome(rest.map((each) => `\`${each.path}\``))}.` : '',
  ];
  const hunk = hunks.find(({ newCount }) => newCount > 0);
  return {
    title: `The change ${verb} ${what}`,
    body: paragraphs.filter((text) => text !== '').join('\n\n'),
    path,
    line: hunk?.newStart ?? hunks[0]?.oldStart ?? null,
    side: status === 'deleted' || (hunks.length > 0 && !hunk) ? 'base' : 'head',
    // Tied to the content, so that a waiver for one edit does not cover the next.
    key: `${file.oldOid}..${file.newOid}`,
  };
}

async function loosenedBy(context: ProbeContext, file: ChangedFile, kind: Kind): Promise<string[]> {
  if (kind === 'other' || file.skipped !== null) return [];
  // A file that moves out of its place is no longer read.
  const isInPlace = placesOf(context).get(kind);
  const [before, after] = [isInPlace?.(basePath(file)) ? file.before : [], isInPlace?.(file.path) ? file.after : []];
  const { configLoosens, lensLoosens, workflowLoosens } = await import('./what-loosens.js');
  if (kind === 'lens') return lensLoosens(before, after);
  if (kind !== 'workflow') return configLoosens(before, after, context.defaultSeverityOf);
  if (!runsReview(before)) return [];
  return runsReview(after) ? workflowLoosens(before, after) : ['no longer runs the review here'];
}
