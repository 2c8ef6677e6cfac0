import { type Change, basePath } from '../../git/change.js';
import { importRulesOf } from '../../syntax/languages.js';
import { groupBy } from '../../system/group-by.js';
import { matchGlobs } from '../../system/match-globs.js';
import { folderOf } from '../../system/repo-paths.js';
import { foldHits } from '../fold-hits.js';
import { isOwnCode } from '../is-own-code.js';
import { SHRINK_OR_IGNORE, leftUnchecked } from '../left-unchecked.js';
import { noticeNoGrammar } from '../notice-no-grammar.js';
import type { Hit, Probe } from '../probe.js';
import { type Broken, findBroken } from './imports/find-broken.js';
import { findImporters } from './imports/find-importers.js';
import { describeUnread, noticeUnread } from './imports/graphs-of.js';
import { readExcuses } from './imports/read-excuses.js';

export const brokenImport: Probe = {
  rule: 'structure/broken-import',
  severity: 'blocker',
  summary: 'A deleted or renamed file is still imported, or a moved file no longer finds what it imports.',
  async run(context) {
    noticeNoGrammar(context, 'structure');
    const { change, declared } = context;
    const left = change.files.filter(({ status }) => status === 'deleted' || status === 'renamed');
    if (left.length === 0) return [];
    const gone = left.map(basePath);
    const moved = left.filter(({ status, path, after }) => status === 'renamed' && importRulesOf(path, after));
    const isIgnored = matchGlobs(declared.ignore);
    const isJudged = (path: string): boolean => isOwnCode(path) && !isIgnored(path);
    const importers = (await findImporters(context, gone)).filter(isJudged);
    const paths = [...moved.map(({ path }) => path).filter(isJudged), ...importers];
    const broken = await findBroken(context, paths);
    const edited = new Set(change.files.filter(({ hunks }) => hunks.length > 0).map(({ path }) => path));
    const unread = describeUnread(
      context,
      importers.filter((path) => edited.has(path)),
    );
    if (unread) leftUnchecked(context, unread, SHRINK_OR_IGNORE);
    noticeUnread(context, paths);
    if (broken.length === 0) return [];

    const excuseOf = await readExcuses(context, broken);
    const pairs = groupBy(broken, ({ edge, was }) => `${edge.from}\0${was[0]}`);
    const hits = [...pairs.values()].flatMap(([first]) => (first ? hitFor(first, change, excuseOf(first)) : []));
    return foldHits(hits, (count) => `${count} more broken imports`);
  },
};

function hitFor({ edge, was, isGone }: Broken, { files }: Change, excuse: string | null): Hit {
  const [first = ''] = was;
  const target = was.length > 1 ? `${folderOf(first)}/` : first;
  const renamed = files.find(({ oldPath }) => oldPath === first)?.path;
  const now = renamed !== undefined && was.length > 1 ? `${folderOf(renamed)}/` : renamed;
  const [title, cause, cure] = !isGone
    ? [
        `The import of \`${target}\` no longer resolves after this file's move`,
        `The change moves this file from \`${files.find(({ path }) => path === edge.from)?.oldPath}\`.`,
        `Write the path to \`${target}\` from the new place.`,
      ]
    : now === undefined
      ? [
          `\`${target}\` is deleted but still imported`,
          'The change deletes it.',
          'Remove the import, or keep the file.',
        ]
      : [
          `\`${target}\` is renamed but still imported by its old name`,
          `The change moves it to \`${now}\`.`,
          'Import it from there.',
        ];
  return {
    title,
    body: `At the base this import leads to \`${target}\`, and now it finds nothing. ${cause}\n\n${excuse ?? cure}`,
    path: edge.from,
    line: edge.line,
    endLine: edge.endLine,
    key: target,
    excused: excuse !== null,
  };
}
