import {
  type Change,
  EXECUTABLE,
  basePath,
  hasGeneratedHeader,
  readFiles,
  readTree,
  searchTree,
} from '../../git/index.js';
import { type Edge, type ImportGraph, importRulesOf, languageOf } from '../../languages/index.js';
import { folderOf, foldersUp, groupBy, matchGlobs } from '../../system/index.js';
import { readIgnored, templateOf } from '../build-outputs.js';
import { foldHits } from '../hits.js';
import { isOwnCode } from '../own-code.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { SHRINK_OR_IGNORE, leftUnchecked, noticeNoGrammar } from '../unchecked.js';
import { describeUnread, graphsOf, noticeUnread } from './import-graphs.js';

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

interface Broken {
  edge: Edge;
  /** The files that the import led to at the base. */
  was: string[];
  /** Whether they are gone. If not, it is the importer that moved. */
  isGone: boolean;
}

/** The imports in `paths` that certainly resolved at the base, and certainly do not at the head. */
async function findBroken(context: ProbeContext, paths: readonly string[]): Promise<Broken[]> {
  const { repo, change } = context;
  const { base, head, oldPathOf } = graphsOf(context);
  const tree = await readTree(repo, change.head);
  // What lies behind a symbolic link or in a submodule is not in the list of files.
  const isHidden = (path: string): boolean => foldersUp(path).some((folder) => tree.has(folder));
  const suspects: Broken[] = [];
  for (const edge of await head.edgesOf(paths)) {
    const { from, to, rules } = edge;
    if (edge.optional || !to.certain || (to.files.length > 0 && to.member === undefined)) continue;
    const project = await base.project(rules);
    const [before] = [...new Set([oldPathOf(from), from])]
      .map((path) => rules.resolve(edge, path, project))
      .filter(({ files, certain }) => certain && files.length > 0);
    if (!before || [...before.files, ...(to.tried?.slice(0, 1) ?? [])].some(isHidden)) continue;
    if (to.built && !before.files.some((path) => to.tried?.includes(path))) continue;
    // The name was never a file, so it is not a file's going that it would miss.
    if (to.files.length > 0 && before.member === to.member) continue;
    const isGone = before.files.every((path) => !tree.has(path));
    if (isGone || (edge.relative && oldPathOf(from) !== from)) suspects.push({ edge, was: before.files, isGone });
  }
  const holders = await readFiles(
    repo,
    change.head,
    suspects.flatMap(({ edge }) => edge.to.files),
  );
  return suspects.filter(({ edge }) => {
    const [holder] = edge.to.files;
    return holder === undefined || !mayDeclare(edge, holder, holders.get(holder) ?? 'absent');
  });
}

function mayDeclare(
  { from, to, rules, line, endLine }: Edge,
  holder: string,
  lines: readonly string[] | string,
): boolean {
  if (typeof lines === 'string') return true;
  const others = holder === from ? lines.toSpliced(line - 1, endLine - line + 1) : lines;
  return rules.declares?.(to.member ?? '', others.join('\n')) ?? true;
}

/** Up to this many files are named to git, which spares a partial clone from fetching the others. */
const MOST_NAMED = 300;

/** The files of the head that may import one of `gone`, found by text and without parsing. */
async function findImporters(context: ProbeContext, gone: readonly string[]): Promise<string[]> {
  const { repo, change } = context;
  const tree = await readTree(repo, change.head);
  // A script with no extension is known only by its first line.
  const isScript = (path: string): boolean => tree.get(path)?.mode === EXECUTABLE && !/\.[^/]*$/.test(path);
  const sources = [...tree.keys()].filter((path) => languageOf(path, []) || isScript(path));
  const patterns = new Set<string>();
  const searched: string[] = [];
  for (const paths of groupBy(sources, (path) => languageOf(path, [])?.name ?? '').values()) {
    const rules = importRulesOf(paths[0] ?? '', ['#!/bin/sh']);
    const mentions = rules?.mentions(gone, await graphsOf(context).base.project(rules)) ?? [];
    for (const pattern of mentions) patterns.add(pattern);
    if (mentions.length > 0) for (const path of paths) searched.push(path);
  }
  if (patterns.size === 0) return [];
  const wanted = new Set([...searched, ...sources.filter(isScript)]);
  const paths = wanted.size <= MOST_NAMED ? [...wanted] : [];
  const { matches, whole } = await searchTree(repo, change.head, { patterns: [...patterns], paths });
  if (!whole) return [...wanted];
  const [importers, isGone] = [new Set<string>(), new Set(gone)];
  for (const { path, text } of matches) {
    if (!wanted.has(path) || importers.has(path)) continue;
    const files = await leadsTo(text, path, graphsOf(context).base);
    if (files?.some((file) => isGone.has(file)) ?? true) importers.add(path);
  }
  return [...importers];
}

/** Null when only parsing can tell. A name such as `index` is in many imports of other files. */
async function leadsTo(match: string, from: string, base: ImportGraph): Promise<string[] | null> {
  const rules = importRulesOf(from);
  const specifier = rules?.specifierIn?.(match);
  return rules && specifier !== undefined ? rules.resolve({ specifier }, from, await base.project(rules)).files : null;
}

/** Gives the reason why a missing file may be there once the project is built, or null. */
async function readExcuses(
  { repo, change, declared }: ProbeContext,
  all: readonly Broken[],
): Promise<(broken: Broken) => string | null> {
  const places = all.flatMap(({ was, edge }) => [...was, ...(edge.to.tried ?? [])]);
  const [wasIgnored, isIgnored, tree] = await Promise.all([
    readIgnored(repo, change.base, places),
    readIgnored(repo, change.head, places),
    readTree(repo, change.head),
  ]);
  const isDeclared = matchGlobs(declared.generated.map(({ path }) => path));
  const generated = new Set(
    change.files
      .filter(
        ({ status, skipped, before }) =>
          status === 'deleted' && (skipped === 'generated' || hasGeneratedHeader(before)),
      )
      .map(basePath),
  );
  return ({ edge, was, isGone }) => {
    const gone = isGone ? was : [];
    // An old pattern such as `*.js` is about compiled copies, and does not say that anything makes this file.
    const ignored =
      gone.find((path) => isIgnored(path)) ?? edge.to.tried?.find((path) => isIgnored(path) && !wasIgnored(path));
    if (ignored !== undefined) return `Git ignores \`${ignored}\`, so the build may make it.`;
    if (gone.some((path) => isDeclared(path) || generated.has(path)))
      return 'The file was generated, so the build may make it.';
    const template = gone.map((path) => templateOf(path, tree)).find(Boolean);
    if (template !== undefined) return `It may be made from \`${template}\`.`;
    const isRenamed = (): boolean => change.files.some(({ oldPath }) => oldPath !== null && gone.includes(oldPath));
    const supplier = change.files.find(
      ({ path, status, hunks }) =>
        edge.rules.suppliers?.test(path) && (status === 'added' || hunks.some(({ newCount }) => newCount > 0)),
    );
    return supplier && !isRenamed() ? `The change adds to \`${supplier.path}\`, which may supply it now.` : null;
  };
}
