import { basePath, isTestPath, latestTag } from '../../../git/index.js';
import { ExportIndex, ImportGraph, exportRulesOf, findClash } from '../../../languages/index.js';
import { groupBy, plural } from '../../../system/index.js';
import { byScope, showName } from '../../hits.js';
import { isHandWritten } from '../../own-code.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';
import { mayAlterExports } from '../changed-exports.js';
import { announces, announcesBreak } from './announcements.js';
import { findExcuses } from './excuses.js';
import { type Break, findBreaks } from './find-breaks.js';

/** Folders that no user depends on. A Java package may have such a name, so only what lies above its sources counts. */
const UNSHIPPED =
  /(^|\/)(_?examples?|samples?|demos?|playground|(micro)?bench(es|marks?)?|scripts|testsuite[\w-]*|testFixtures|buildSrc)\//;
const MOST_LISTED = 10;

export const breakingChange: Probe = {
  rule: 'structure/breaking-change',
  severity: 'note',
  summary: 'A published API is removed or no longer takes the same calls, and the change does not say so.',
  async run(context) {
    const { change } = context;
    const files = change.files.filter((file) => {
      const path = basePath(file);
      const isShipped = !isTestPath(path) && !UNSHIPPED.test(path.replace(/\/java\/.*/, '/'));
      return isShipped && isHandWritten({ path, after: file.before }) && mayAlterExports(file);
    });
    if (files.length === 0 || announcesBreak(change)) return [];
    const all: Break[] = [];
    for (const file of files) all.push(...(await findBreaks(context, file)));
    // One name is often offered by several modules.
    const distinct = [
      ...groupBy(all, ({ name, member, entry, now }) =>
        now ? `${now.path} ${now.name}` : `${entry.from} ${name}.${member}`,
      ).values(),
    ].flatMap((same) => same.slice(0, 1));
    const unsaid = distinct.filter(
      (each) => !announces(change, nameOf(each).replace(/.*\./, ''), each.fate.startsWith('is ')),
    );
    const tag = unsaid.length > 0 ? await latestTag(context.repo, change.base) : null;
    const breaks = tag ? await keepReleased(context, unsaid, tag.commit) : unsaid;
    const excuses = await findExcuses(context, breaks, tag?.name);
    return [...new Set([null, ...excuses])].flatMap((excuse) =>
      byScope(
        context,
        breaks.filter((_, i) => excuses[i] === excuse),
        ({ now, was }) => (now ?? was).path,
      ).flatMap((scoped) => hitFor(context, scoped, excuse)),
    );
  },
};

/** Nobody depends on what was added since the last tag. */
async function keepReleased({ repo }: ProbeContext, breaks: Break[], tag: string): Promise<Break[]> {
  const release = new ExportIndex(new ImportGraph(repo, tag));
  const kept: Break[] = [];
  for (const each of breaks) {
    const { entry, name, member, was } = each;
    const found = await release.lookUp({ module: entry.module, name }, entry.from, was.path);
    const rules = exportRulesOf(was.path);
    const isSame = (typeof found === 'string' ? [] : (found.parts.get(member) ?? [])).some(
      ({ signature }) =>
        !each.now || !signature || !was.signature || !rules || findClash(was.signature, signature, rules) === null,
    );
    if (isSame) kept.push(each);
  }
  return kept;
}

function nameOf({ name, member, entry }: Break): string {
  return [name === 'default' ? entry.module.specifier : name, member].filter(Boolean).join('.');
}

/** One finding for all, since one sentence from the author settles them. */
function hitFor({ change }: ProbeContext, breaks: readonly Break[], excuse: string | null): Hit[] {
  const [first] = breaks;
  if (!first) return [];
  const sentence = (each: Break): string => `${showName(nameOf(each))} ${each.fate}`;
  const listed = breaks
    .slice(0, MOST_LISTED)
    .map((each) => `- ${sentence(each)} (${showName(each.entry.module.specifier)})`);
  if (breaks.length > MOST_LISTED) listed.push(`- and ${breaks.length - MOST_LISTED} more`);
  const cure =
    excuse ??
    'Keep the old form beside the new one, or say in the description or the changelog that this is a breaking change.';
  const { path, line } = first.now ?? first.was;
  const file = change.files.find((each) => (first.now ? each.path : basePath(each)) === path);
  const others =
    breaks.length > 1 ? `, and ${plural(breaks.length - 1, 'other name breaks', 'other names break')}` : '';
  return [
    {
      title: `The published ${showName(nameOf(first))} ${first.fate.startsWith('is ') ? first.fate : 'changes its signature'}${others}`,
      body: `Code outside this repository may stop working, and the change does not say so.\n\n${listed.join('\n')}\n\n${cure}`,
      path: file?.path ?? path,
      line,
      side: first.now || !file ? 'head' : 'base',
      key: breaks.map(nameOf).join(' '),
      excused: excuse !== null,
    },
  ];
}
