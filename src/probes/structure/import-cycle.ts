import { type ChangedFile, addedLines, basePath, isTestPath, readTree } from '../../git/index.js';
import { type Edge, type ImportGraph, importRulesOf } from '../../languages/index.js';
import { groupBy, plural } from '../../system/index.js';
import { foldHits, showPlace } from '../hits.js';
import { isOwnCode } from '../own-code.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { noticeNoGrammar } from '../unchecked.js';
import { shortestPath } from './graph-search.js';
import { graphsOf, noticeUnread } from './import-graphs.js';
import { findCycles, loadedBy } from './walk-imports.js';

interface Link {
  edge: Edge;
  to: string;
}

/** A sample that is named after its cycle is there to show one. */
const DELIBERATE = /(^|\/)(playground|example|sample|demo|sandbox)s?\/.*(\bcycl(e|ic)|circular)/i;
const MOST_STEPS = 20;

export const importCycle: Probe<'maxFiles'> = {
  rule: 'structure/import-cycle',
  severity: 'note',
  summary: 'A new import closes a cycle of files that load each other.',
  options: { maxFiles: 2000 },
  async run(context, { maxFiles }) {
    noticeNoGrammar(context, 'structure');
    const added = await newLinks(context);
    if (added.length === 0) return [];
    const { base, head, oldPathOf } = graphsOf(context);
    const { links, groups, whole } = await findCycles(head, {
      starts: added.map(({ to }) => to),
      asked: [...added.map(({ edge, to }) => [edge.from, to]), added.map(({ edge }) => edge.from)],
      maxFiles,
    });
    noticeUnread(context, links.keys());
    if (!whole) context.notice(`The search for import cycles stopped after ${plural(maxFiles, 'file')} (maxFiles).`);
    const cycles = added
      .filter(({ edge, to }) => groups.get(edge.from) === groups.get(to))
      .map(({ edge, to }) => ({ edge, to, files: [edge.from, ...shortestPath(links, to, edge.from).slice(0, -1)] }));
    if (cycles.length === 0) return [];

    const oldTree = await readTree(context.repo, base.commit);
    const oldFiles = (files: string[]): string[] => files.map(oldPathOf).filter((path) => oldTree.has(path));
    const asked = cycles.map(({ files }) => oldFiles(files));
    const { groups: oldGroups } = await findCycles(base, { starts: asked.flat(), asked, maxFiles });
    // A new file on a way between files that were in a cycle already is most often a part split from one of them.
    const isOld = (files: string[]): boolean =>
      files.length > 1 && new Set(files.map((path) => oldGroups.get(path))).size === 1;
    const fresh: typeof cycles = [];
    for (const cycle of cycles.filter(({ files }) => !isOld(oldFiles(files)))) {
      if (!(await joinsNoPackages(cycle, base, oldTree.keys()))) fresh.push(cycle);
    }
    fresh.sort((a, b) => a.files.length - b.files.length);
    const perGroup = new Map(fresh.toReversed().map((cycle) => [groups.get(cycle.edge.from), cycle]));
    return foldHits([...perGroup.values()].map(hitFor), (count) => `${count} more import cycles`);
  },
};

async function newLinks(context: ProbeContext): Promise<Link[]> {
  const files = context.change.files.filter(mayAddImport);
  if (files.length === 0) return [];
  const { base, head, oldPathOf } = graphsOf(context);
  const linksOf = (edges: Edge[]): Link[] => edges.flatMap((edge) => loadedBy(edge).map((to) => ({ edge, to })));
  const paths = files.map(({ path }) => path);
  const links = linksOf(await head.edgesOf(paths));
  noticeUnread(context, paths);
  const linking = new Set(links.map(({ edge }) => edge.from));
  const old = linksOf(await base.edgesOf(files.filter(({ path }) => linking.has(path)).map(basePath)));
  const known = groupBy(old, ({ edge }) => edge.from);
  // Where the harm is between packages, another class of a package that was imported already adds none.
  const isKnown = ({ edge, to }: Link, was: string): boolean =>
    was === oldPathOf(to) || edge.rules.cycles?.isHarmless?.(was, to) === true;
  return links.filter((link) => !known.get(oldPathOf(link.edge.from))?.some(({ to }) => isKnown(link, to)));
}

/** Where the harm is between packages: whether any file of the importer's package imported the other one already. */
async function joinsNoPackages({ edge, to }: Link, base: ImportGraph, oldPaths: Iterable<string>): Promise<boolean> {
  const { cycles } = edge.rules;
  if (!cycles?.isHarmless) return false;
  const siblings = [...oldPaths].filter(
    (path) => cycles.isHarmless?.(edge.from, path) && importRulesOf(path) === edge.rules,
  );
  return (await base.edgesOf(siblings)).flatMap(loadedBy).some((was) => cycles.isHarmless?.(was, to));
}

function mayAddImport(file: ChangedFile): boolean {
  const cycles = importRulesOf(file.path, file.after)?.cycles;
  if (!cycles || !isOwnCode(file.path) || isTestPath(file.path) || DELIBERATE.test(file.path)) return false;
  return (file.status === 'renamed' && !file.skipped) || addedLines(file).some(({ text }) => cycles.line.test(text));
}

function hitFor({ edge, files }: { edge: Edge; files: string[] }): Hit {
  const steps = [...files, edge.from].map((file) => showPlace(file));
  const skipped = steps.length - MOST_STEPS;
  if (skipped > 1) steps.splice(MOST_STEPS / 2, skipped, `(${skipped} more files)`);
  const cure = 'Move what both ends need into a file that imports neither, or pass it in.';
  return {
    title: `The import of \`${files[1]}\` closes a cycle of ${files.length} files`,
    body: `${steps.join(' → ')}\n\n${edge.rules.cycles?.harm} ${cure}`,
    path: edge.from,
    line: edge.line,
    endLine: edge.endLine,
    key: files[1],
  };
}
