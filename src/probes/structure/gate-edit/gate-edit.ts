import { type ChangedFile, basePath, isUnread, readDiff } from '../../../git/index.js';
import { listSome } from '../../../system/index.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';

const SETTINGS = /^\.review-swarm(\/|$)/;
const CONFIG = /^\.review-swarm\/config\.ya?ml$/;
const WORKFLOW = /^\.github\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$/s;
/** As an Action, a package or a command. A path such as `.review-swarm/**` in a filter runs nothing. */
const RUNS =
  /\buses["']?:.*(?<!\.)review-swarm\b(?!-)|(?<![.\w-])review-swarm(@\S+)?(\/dist\/cli\.js)?["']?\s+(lens|aggregate|\\$)|\b(npx|dlx|bunx) .*\breview-swarm\b|\bnpm run lens\b/;
const MOST_HITS = 3;

export const gateEdit: Probe = {
  rule: 'structure/gate-edit',
  severity: 'concern',
  summary: "The change edits the review's own config, lenses or workflow.",
  async run(context) {
    const { change, repo, notice } = context;
    const touched = change.files.filter((file) => isAt(file, SETTINGS) || isAt(file, WORKFLOW));
    // `ignore` does not hide these files.
    const hidden = touched.filter(({ skipped }) => skipped !== null).flatMap((file) => [file.path, basePath(file)]);
    const read = hidden.length > 0 ? await readDiff(repo, change.base, change.head, { paths: hidden }) : [];
    const files = touched.map((file) => read.find(({ path }) => path === file.path) ?? file);
    const unread = files.filter((file) => isUnread(file) && !isAt(file, SETTINGS)).map(({ path }) => path);
    if (unread.length > 0) notice(`Could not read ${listSome(unread)} to tell whether it runs the review.`);

    const edits = files
      .filter((file) => isAt(file, SETTINGS) || runsReview(file.before) || runsReview(file.after))
      .sort((a, b) => Number(kindOf(a) === 'lens') - Number(kindOf(b) === 'lens'));
    const shown = edits.slice(0, MOST_HITS);
    return Promise.all(shown.map((file) => hitFor(context, file, file === shown.at(-1) ? edits.slice(MOST_HITS) : [])));
  },
};

function isAt(file: ChangedFile, paths: RegExp): boolean {
  return paths.test(file.path) || paths.test(basePath(file));
}

function kindOf(file: ChangedFile): 'config' | 'lens' | 'workflow' {
  return isAt(file, CONFIG) ? 'config' : isAt(file, SETTINGS) ? 'lens' : 'workflow';
}

function runsReview(lines: readonly string[]): boolean {
  const code = lines.map((line) => line.slice(0, 500).replace(/(^|\s)#.*/, ''));
  const has = (pattern: RegExp): boolean => code.some((line) => pattern.test(line));
  // A copy of the Action that is kept in the repository is called by its path, so only the workflow's name tells.
  return has(RUNS) || (has(/\buses:\s*["']?\.\//) && has(/^name:.*review-swarm/));
}

async function hitFor(context: ProbeContext, file: ChangedFile, rest: readonly ChangedFile[]): Promise<Hit> {
  const { path, oldPath, status, hunks } = file;
  const kind = kindOf(file);
  const verb = { added: 'adds', copied: 'adds', modified: 'edits', deleted: 'deletes', renamed: 'renames' }[status];
  const what = {
    config: "the review's own config",
    lens: isAt(file, /\/lenses\//) ? "one of the review's own lenses" : "a file in the review's own folder",
    workflow: 'a workflow that runs the review',
  }[kind];
  const effect =
    kind === 'workflow'
      ? "This review used the base branch's config and lenses, but on `pull_request` GitHub runs the pull request's own version of the workflow, so this edit may already have shaped the checks."
      : "This review used the base branch's version. Once merged, the edit applies to every later change.";
  const loosened = await loosenedBy(context, file);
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

async function loosenedBy({ defaultSeverityOf }: ProbeContext, file: ChangedFile): Promise<string[]> {
  const kind = kindOf(file);
  if (kind === 'lens' || file.skipped !== null) return [];
  // A file that moves out of its place is no longer read.
  const place = kind === 'config' ? CONFIG : WORKFLOW;
  const [before, after] = [place.test(basePath(file)) ? file.before : [], place.test(file.path) ? file.after : []];
  const { configLoosens, workflowLoosens } = await import('./what-loosens.js');
  if (kind === 'config') return configLoosens(before, after, defaultSeverityOf);
  if (!runsReview(before)) return [];
  return runsReview(after) ? workflowLoosens(before, after) : ['no longer runs the review here'];
}
