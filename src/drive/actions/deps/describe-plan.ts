import compare from 'semver/functions/compare.js';
import { clip, groupBy, listSome, plural } from '../../../system/index.js';
import type { Advisory } from './advisory.js';
import type { Move } from './choose-versions.js';
import type { Fix, Left, Plan } from './plan-fixes.js';
import type { ScanReport } from './read-report.js';

/** What `deps.audit` prints. */
interface PlanJson {
  summary: string;
  fixes: { package: string; affected: string; to: string; title: string; body: string }[];
  left: { package: string; advisories: string[]; reason: string }[];
  /** How many more are left than `left` has room for. */
  unlisted: number;
}

/** The journal keeps an output of this size whole. */
const JSON_CHARACTERS = 90_000;
const MOST_NAMED = 10;

const line = (text: string, most = 200): string => clip(text.replace(/\s+/g, ' ').trim(), most);
const ordered = (versions: readonly string[]): string[] => [...new Set(versions)].sort(compare);

/** `text` has the whole plan, and `json` as much of what is left as fits. */
export function describePlan(
  plan: Plan,
  limit: number,
  scanner: ScanReport['scanner'],
): { text: string; json: PlanJson } {
  const waiting = plan.fixes.slice(limit).flatMap(({ advisories }) => advisories);
  const reason = `It can be fixed, but a run makes at most ${plural(limit, 'bump')}. Merge those, or raise \`limit\`.`;
  const all = [...plan.left, ...waiting.map((advisory) => ({ advisory, reason }))];
  const chosen = plan.fixes.slice(0, limit);
  const fixes = chosen.map((fix) => ({
    package: fix.package,
    affected: [...new Set(fix.advisories.map(({ affected }) => affected))].join(' || '),
    to: ordered(fix.moves.map(({ to }) => to)).join(' '),
    title: `Bump ${describeMoves(fix.package, fix.moves)}`,
    body: bodyOf(fix, plan.left),
  }));
  const left = [...groupBy(all, (each) => JSON.stringify([each.advisory.package, each.reason])).values()].map(
    (group) => ({
      package: line(group[0]?.advisory.package ?? ''),
      advisories: [...new Set(group.map(({ advisory }) => line(advisory.id, 60)))],
      reason: line(group[0]?.reason ?? '', 600),
    }),
  );

  const withLeft = (count: number): PlanJson => {
    const [listed, unlisted] = [left.slice(0, count), left.length - count];
    const summary = [
      all.length + fixes.length === 0
        ? `${scanner} found no vulnerability.`
        : `${plural(fixes.length, 'package')} to bump, ${plural(all.length, 'finding')} left.`,
      ...chosen.map(
        (fix) => `Bump ${describeMoves(fix.package, fix.moves)}: ${listSome(fix.advisories.map(nameOf), 3)}`,
      ),
      ...listed.map((each) => `Left: ${each.package}, ${listSome(each.advisories, 3)}. ${each.reason}`),
      ...(unlisted > 0 ? [`The step's log has ${unlisted} more.`] : []),
    ];
    return { summary: summary.join('\n'), fixes, left: listed, unlisted };
  };
  let count = left.length;
  while (count > 0 && JSON.stringify(withLeft(count)).length > JSON_CHARACTERS) count = Math.floor(count * 0.8);
  return { text: withLeft(left.length).summary, json: withLeft(count) };
}

/** `minimist from 1.2.5 to 1.2.6` */
export function describeMoves(name: string, moves: readonly Move[]): string {
  const [from, to] = [ordered(moves.map(({ copy }) => copy.version)), ordered(moves.map((move) => move.to))];
  return `${name} from ${from.join(' and ')} to ${to.join(' and ')}`;
}

function nameOf({ id, aliases, severity }: Advisory): string {
  const facts = [...aliases.slice(0, 2), severity].filter(Boolean).join(', ');
  return line(facts ? `${id} (${facts})` : id, 100);
}

function bodyOf({ package: name, moves, advisories }: Fix, left: readonly Left[]): string {
  const some = (items: string[]): string =>
    [...items.slice(0, MOST_NAMED), ...(items.length > MOST_NAMED ? [`${items.length - MOST_NAMED} more`] : [])]
      .map((item) => `- ${item}`)
      .join('\n');
  const link = ({ id }: Advisory): string =>
    /^GHSA(-\w{4}){3}$/.test(id) ? ` https://github.com/advisories/${id}` : '';
  const askers = [...new Set(moves.flatMap(({ copy }) => copy.requests.map(({ by }) => `\`${line(by)}\``)))];
  const others = left.filter(({ advisory }) => advisory.package === name);
  return [
    'This is the smallest bump that fixes:',
    some(advisories.map((each) => `${nameOf(each)}: ${line(each.title, 120)}${link(each)}`)),
    `The package is required by ${listSome(askers)}.`,
    ...(others.length > 0
      ? [
          'These findings for it are left:',
          some(others.map((each) => `${nameOf(each.advisory)}: ${line(each.reason)}`)),
        ]
      : []),
  ].join('\n\n');
}
