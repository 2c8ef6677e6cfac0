import { parseDocument } from 'yaml';
import { type Json, objectOf } from '../../../system/index.js';
import { type Severity, severities } from '../../finding.js';
import type { ProbeContext } from '../../probe.js';

const OFF = /^(off|false|no)$/i;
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
  const rules = new Set([before, after].flatMap((config) => Object.keys(objectOf(config.rules))));
  return [
    ...lenses(before).flatMap((lens) => (lenses(after).includes(lens) ? [] : `drops the lens ${code(lens)}`)),
    ...(isOff(after.faults) && !isOff(before.faults) ? ['stops looking for faults and attacks'] : []),
    ...[...rules].flatMap((rule) =>
      ruleLoosens(rule, objectOf(before.rules)[rule], objectOf(after.rules)[rule], defaultSeverityOf(rule)),
    ),
    ...gained('ignore').flatMap((glob) => (String(glob).startsWith('!') ? [] : `ignores ${code(glob)}`)),
    ...gained('generated').map((pair) => `skips ${code(objectOf(pair).path)} as generated`),
    ...gained('waivers').map((waiver) => `waives the finding ${code(objectOf(waiver).id)}`),
    ...lost('boundaries').map((boundary) => `removes or alters the boundary for ${code(objectOf(boundary).from)}`),
    ...lost('context').map((glob) => `no longer shows the lenses ${code(glob)}`),
    ...Object.entries(objectOf(after.models)).flatMap(([lens, model]) =>
      model === 'none' && objectOf(before.models)[lens] !== 'none' ? `takes the model from the lens ${code(lens)}` : [],
    ),
  ];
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
  const rank = (level: string): number => severities.indexOf(severities.find((each) => each === level) ?? byDefault);
  const options = [...new Set([before, after].flatMap(Object.keys))].filter((key) => key !== 'severity');
  return [
    ...(rank(to) > rank(from) || (from === 'blocker' && to !== from)
      ? [`sets ${code(rule)} to ${code(to)}, from ${code(from)}`]
      : []),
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
