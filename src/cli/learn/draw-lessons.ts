import type { Config, Waiver } from '../../config/index.js';
import type { DismissedFinding } from '../../publish/index.js';
import { clip, folderOf, groupBy, listSome, literalGlob } from '../../system/index.js';

/** `pull` is how the settings cite its pull request. */
type Dismissed = DismissedFinding & { pull: string };

export interface Lessons {
  waivers: Waiver[];
  /** Lines for the briefs, by lens. */
  briefs: Map<string, string[]>;
  left: (Dismissed & { why: string })[];
}

interface Gate {
  config: Config;
  lenses: readonly string[];
}

const WAIVER_DAYS = 180;
const ONE_OFF = ['structure/gate-edit', 'maintainability/failing-test', 'history/reintroduces-revert'];

/** What would have spared these dismissals: a waiver for a rule that code applies, and a line of its brief for a model. */
export function drawLessons(dismissed: readonly Dismissed[], gate: Gate, now: Date): Lessons {
  const until = new Date(now.getTime() + WAIVER_DAYS * 86_400_000).toISOString().slice(0, 10);
  const lessons: Lessons = { waivers: [], briefs: new Map(), left: [] };
  const lasting = dismissed.filter((each) => {
    const why = whyLeft(each, gate);
    if (why !== null) lessons.left.push({ ...each, why });
    return why === null;
  });
  for (const [rule, all] of groupBy(lasting, (each) => each.rule)) {
    const lens = lensOf(rule);
    if (lens) lessons.briefs.set(lens, all.map(briefLine));
    else if (rule === null) lessons.waivers.push(...all.map((each) => ({ id: each.id, reason: reasonFor([each]) })));
    else {
      for (const [folder, group] of groupBy(all, ({ path }) => folderOf(path ?? '')))
        lessons.waivers.push({ rule, paths: patternsFor(folder, group), until, reason: reasonFor(group) });
    }
  }
  return lessons;
}

function lensOf(rule: string | null): string | undefined {
  return /^(?!team\/)([^/]+)\/model$/.exec(rule ?? '')?.[1];
}

function whyLeft({ rule, path }: Dismissed, { config, lenses }: Gate): string | null {
  if (rule === null) return null;
  const lens = lensOf(rule);
  if (lens) return lenses.includes(lens) ? null : `there is no ${lens} lens here`;
  if (ONE_OFF.includes(rule)) return `each ${rule} has to be judged by itself`;
  if (!config.rules.has(rule) && !rule.startsWith('import/')) return `${rule} is not on here`;
  return path === null ? 'it is about no file' : null;
}

/** A folder is waived only if several pull requests needed that for several of its files. */
function patternsFor(folder: string, group: readonly Dismissed[]): string[] {
  const paths = [...new Set(group.flatMap(({ path }) => path ?? []))];
  const isHabit = folder !== '' && paths.length > 1 && new Set(group.map(({ pull }) => pull)).size > 1;
  return isHabit ? [`${literalGlob(folder)}/**`] : paths.map(literalGlob);
}

function reasonFor(group: readonly Dismissed[]): string {
  return listSome([...new Set(group.map(({ pull, by, reason }) => `${oneLine(reason)} (${by}, ${pull})`))], 3);
}

function briefLine({ pull, by, reason, title, path }: Dismissed): string {
  const place = path === null ? '' : `, in ${quote(path)}`;
  return `- ${quote(title)}${place}. ${by} dismissed it in ${pull}: ${quote(reason)}`;
}

/** A title is a model's words, and may be an outsider's. In a brief they must stay a quotation. */
function quote(text: string): string {
  return JSON.stringify(oneLine(text));
}

function oneLine(text: string): string {
  return clip(text.replace(/[\s\p{C}]+/gu, ' ').trim(), 300);
}
