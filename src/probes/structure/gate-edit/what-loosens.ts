import { parseDocument } from 'yaml';
import { type Json, objectOf } from '../../../system/index.js';
import { type Severity, severities } from '../../finding.js';
import type { ProbeContext } from '../../probe.js';
import { teamRule } from '../../team/pattern.js';

const OFF = /^(off|false|no)$/i;
const ON = /^(on|true|yes)$/i;
const DEFAULT_LENSES = ['maintainability', 'history', 'structure'];

/** What the new config lets through that the old one did not, as far as the two texts tell. */
export function configLoosens(
  oldLines: readonly string[],
  newLines: readonly string[],
  defaultSeverityOf: ProbeContext['defaultSeverityOf'],
): string[] {
  const [before, after] = [parse(oldLines), parse(newLines)];
  if (before === null || after === null) return [];
  const [lost, gained] = [missingFrom(after, before), missingFrom(before, after)];
  const lenses = (config: Json): unknown[] => listOf(config.lenses ?? DEFAULT_LENSES);
  // What an extended file says is not known here, so it is taken to be the strictest.
  const inherits = listOf(before.extends).length > 0;
  const unsetLevel = (rule: string): Severity | undefined =>
    inherits && objectOf(before.rules)[rule] === undefined ? 'blocker' : defaultSeverityOf(rule);
  const rules = new Set([before, after].flatMap((config) => Object.keys(objectOf(config.rules))));
  return [
    ...(isOff(after.enforce) && !isOff(before.enforce) ? ['makes the review a trial that stops nothing'] : []),
    ...((before.dismiss === 'others' && after.dismiss !== 'others') ||
    (inherits && !before.dismiss && after.dismiss === 'writers')
      ? ['lets authors dismiss findings on their own changes']
      : []),
    ...extendsLoosens(before, after),
    ...lenses(before).flatMap((lens) => (lenses(after).includes(lens) ? [] : `drops the lens ${code(lens)}`)),
    ...(isOff(after.faults) && !isOff(before.faults) ? ['stops looking for faults and attacks'] : []),
    ...[...rules].flatMap((rule) =>
      ruleLoosens(rule, objectOf(before.rules)[rule], objectOf(after.rules)[rule], unsetLevel(rule)),
    ),
    ...patternsLoosen(before, after, defaultSeverityOf),
    ...importsLoosen(objectOf(before.imports), objectOf(after.imports), inherits),
    ...gained('ignore').flatMap((glob) => (String(glob).startsWith('!') ? [] : `ignores ${code(glob)}`)),
    ...gained('generated').map((pair) => `skips ${code(objectOf(pair).path)} as generated`),
    ...gained('waivers').map((waiver) => describeWaiver(objectOf(waiver))),
    ...lost('boundaries').map((boundary) => `removes or alters the boundary for ${code(objectOf(boundary).from)}`),
    ...lost('context').map((glob) => `no longer shows the lenses ${code(glob)}`),
    ...Object.entries(objectOf(after.models)).flatMap(([lens, model]) =>
      model === 'none' && objectOf(before.models)[lens] !== 'none' ? `takes the model from the lens ${code(lens)}` : [],
    ),
  ];
}

function extendsLoosens(before: Json, after: Json): string[] {
  const [old, now] = [listOf(before.extends), listOf(after.extends)];
  const kept = now.filter((file) => old.includes(file));
  const isReordered = String(kept) !== String(old.filter((file) => now.includes(file)));
  const unset = now.length === 0 ? [] : ['enforce', 'lenses', 'faults'].filter((key) => before[key] && !after[key]);
  return [
    ...old.flatMap((file) => (now.includes(file) ? [] : `no longer extends ${code(file)}`)),
    ...now.flatMap((file) => (old.includes(file) ? [] : `takes settings from ${code(file)}`)),
    ...(isReordered ? ['changes which extended file wins'] : []),
    ...unset.map((key) => `leaves ${code(key)} to the files that it extends`),
    ...(old.length > 0 && !before.lenses && after.lenses
      ? ['names its own `lenses`, in place of any that it inherits']
      : []),
  ];
}

function patternsLoosen(before: Json, after: Json, baseSeverityOf: ProbeContext['defaultSeverityOf']): string[] {
  const byRule = ({ patterns }: Json): Map<string, Json> =>
    new Map(listOf(patterns).map((each) => [teamRule(String(objectOf(each).name)), objectOf(each)]));
  const [old, now] = [byRule(before), byRule(after)];
  const overridden = [...now.keys()].filter((rule) => !old.has(rule) && baseSeverityOf(rule));
  return [
    ...[...old].flatMap(([rule, was]) => {
      const is = now.get(rule);
      if (!is) return `removes ${code(rule)}`;
      return [
        ...(was.match !== is.match || was.query !== is.query ? [`changes what ${code(rule)} matches`] : []),
        ...ruleLoosens(
          rule,
          { severity: was.severity, paths: was.paths },
          { severity: is.severity, paths: is.paths },
          'concern',
        ),
      ];
    }),
    ...overridden.map((rule) => `replaces the inherited ${code(rule)}`),
  ];
}

function importsLoosen(before: Json, after: Json, inherits: boolean): string[] {
  const levels = (tools: Json): Map<string, unknown> =>
    new Map(Object.entries(tools).map(([tool, level]) => [tool.toLowerCase(), level]));
  const [old, now] = [levels(before), levels(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((tool) =>
    rankOf(now.get(tool), 'concern') > rankOf(old.get(tool), inherits ? 'blocker' : 'concern')
      ? `counts the errors of ${code(tool)} as ${code(now.get(tool) ?? 'concern')}`
      : [],
  );
}

function describeWaiver({ id, rule, paths, until }: Json): string {
  const what = id ? `the finding ${code(id)}` : code(rule);
  return `waives ${what}${paths ? ` in ${code(paths)}` : id ? '' : ' everywhere'}${until ? ` until ${code(until)}` : ''}`;
}

/** What a lens file's new front matter lets through. */
export function lensLoosens(oldLines: readonly string[], newLines: readonly string[]): string[] {
  const [before, after] = [parse(frontMatterOf(oldLines)), parse(frontMatterOf(newLines))];
  if (before === null || after === null) return [];
  return [
    ...(isNarrower(before.paths, after.paths) ? [`runs the lens only for ${code(after.paths)}`] : []),
    ...(rankOf(after.maxSeverity, 'blocker') > rankOf(before.maxSeverity, 'blocker')
      ? [`caps the lens's findings at ${code(after.maxSeverity)}`]
      : []),
    ...(isOff(after.default) && !isOff(before.default) ? ['takes the lens out of the default gate'] : []),
    ...(ON.test(String(after.replace)) && !ON.test(String(before.replace))
      ? ["replaces the lens's earlier brief"]
      : []),
  ];
}

function frontMatterOf(lines: readonly string[]): string[] {
  const isFence = (line: string): boolean => /^(-{3,}|-?[–—][-–—]?|\.{3})(\s+#.*|\s*)$/.test(line);
  const rest = lines.slice(lines.findIndex(isFence) + 1);
  return rest.slice(0, Math.max(0, rest.findIndex(isFence)));
}

/** Whether the new path patterns may leave out a file that the old ones had. With none, every file counts. */
function isNarrower(oldPaths: unknown, newPaths: unknown): boolean {
  const [old, now] = [listOf(oldPaths).map(String), listOf(newPaths).map(String)];
  if (now.length === 0) return false;
  if (now.some((glob) => glob.startsWith('!') && !old.includes(glob))) return true;
  return !now.includes('**') && (old.length === 0 || old.some((glob) => !glob.startsWith('!') && !now.includes(glob)));
}

/** Higher is milder. */
function rankOf(level: unknown, byDefault: Severity): number {
  return severities.indexOf(severities.find((each) => each === level) ?? byDefault);
}

/** What the new workflow no longer does, or newly tolerates. */
export function workflowLoosens(oldLines: readonly string[], newLines: readonly string[]): string[] {
  const [before, after] = [parse(oldLines), parse(newLines)];
  if (before === null || after === null) return [];
  const events = ({ on }: Json): unknown[] =>
    typeof on === 'string' || Array.isArray(on) ? listOf(on) : Object.keys(objectOf(on));
  const uses = (lines: readonly string[], key: string): number =>
    lines.filter((line) => line.replace(/^[\s-]*/, '').startsWith(`${key}:`) && !/:\s*false\b/.test(line)).length;
  const limits = ['continue-on-error', 'if', 'paths', 'paths-ignore', 'branches-ignore', 'lenses'];
  return [
    ...events(before).flatMap((event) => (events(after).includes(event) ? [] : `no longer runs on ${code(event)}`)),
    ...limits.flatMap((key) => (uses(newLines, key) > uses(oldLines, key) ? `adds ${code(key)}` : [])),
  ];
}

function ruleLoosens(rule: string, oldValue: unknown, newValue: unknown, byDefault: Severity = 'blocker'): string[] {
  const [before, after] = [settingsOf(oldValue), settingsOf(newValue)];
  const [from, to] = [levelOf(before), levelOf(after)];
  if (OFF.test(from)) return [];
  if (OFF.test(to)) return [`switches ${code(rule)} off`];
  const options = [...new Set([before, after].flatMap(Object.keys))].filter(
    (key) => key !== 'severity' && key !== 'paths',
  );
  return [
    ...(rankOf(to, byDefault) > rankOf(from, byDefault) || (from === 'blocker' && to !== from)
      ? [`sets ${code(rule)} to ${code(to)}, from ${code(from)}`]
      : []),
    ...(isNarrower(before.paths, after.paths) ? [`limits ${code(rule)} to ${code(after.paths)}`] : []),
    ...options
      .filter((key) => before[key] !== after[key] && !(Number(after[key]) < Number(before[key])))
      .map((key) => `sets ${code(key)} of ${code(rule)} to ${code(after[key] ?? 'default')}`),
  ];
}

function isOff(value: unknown): boolean {
  return typeof value === 'string' && OFF.test(value);
}

function levelOf({ severity }: Json): string {
  return typeof severity === 'string' ? severity : 'default';
}

function settingsOf(value: unknown): Json {
  return typeof value === 'string' ? { severity: value } : objectOf(value);
}

/** The entries of a list in `other` that `config` lacks. */
function missingFrom(config: Json, other: Json): (key: string) => unknown[] {
  return (key) => {
    const kept = new Set(listOf(config[key]).map((entry) => JSON.stringify(entry)));
    return listOf(other[key]).filter((entry) => !kept.has(JSON.stringify(entry)));
  };
}

/** Every scalar is a string, so that an id such as `12345e67` stays as it is written. */
function parse(lines: readonly string[]): Json | null {
  const document = parseDocument(lines.join('\n'), { schema: 'failsafe', logLevel: 'silent' });
  try {
    const data: unknown = document.toJS();
    return document.errors.length > 0 ? null : objectOf(JSON.parse(JSON.stringify(data ?? null)));
  } catch {
    // Too many aliases, or one that holds itself.
    return null;
  }
}

function listOf(value: unknown): unknown[] {
  return value === undefined || value === null || value === '' ? [] : [value].flat();
}

function code(value: unknown): string {
  const text = listOf(value).map((each) => (typeof each === 'string' ? each : JSON.stringify(each)));
  return `\`${text
    .join(', ')
    .replace(/[`\s]+/g, ' ')
    .slice(0, 200)}\``;
}
