import * as z from 'zod/mini';
import type { RunSummary } from '../../../report/index.js';
import { clip, plural } from '../../../system/index.js';

const MOST_LINES = 100;
const LONGEST_LINE = 1000;

/** The `json` of a step with `forEach`. */
const itemsSchema = z.array(
  z.object({ item: z.unknown(), status: z.enum(['completed', 'undone', 'skipped']), reason: z.nullish(z.string()) }),
);
type Item = z.infer<typeof itemsSchema>[number];

/** Puts values into words. The items of `forEach` steps are told as kept or undone, and counted in the headline. */
export function summarise(sections: readonly { title: string; values: readonly unknown[] }[]): RunSummary {
  return {
    headline: headlineOf(sections.flatMap(({ values }) => values.flatMap(itemsOf))),
    sections: sections.map(({ title, values }) => {
      const lines = values.flatMap(linesOf).map((line) => clip(line.replace(/\s+/g, ' ').trim(), LONGEST_LINE));
      const shown = lines.filter(Boolean);
      const more = shown.length > MOST_LINES ? [`And ${shown.length - MOST_LINES} more.`] : [];
      return { title, lines: shown.length > 0 ? [...shown.slice(0, MOST_LINES), ...more] : ['None.'] };
    }),
  };
}

function itemsOf(value: unknown): Item[] {
  return itemsSchema.safeParse(value).data ?? [];
}

function headlineOf(all: readonly Item[]): string | null {
  const items = all.filter(({ status }) => status !== 'skipped');
  const undone = items.filter(({ status }) => status === 'undone').length;
  const changes = plural(items.length, 'change');
  if (items.length === 0) return null;
  if (undone === items.length) return `No change was kept: ${undone} of ${changes} had to be undone.`;
  return `Kept ${items.length - undone} of ${changes}${undone > 0 ? `, and undid ${undone}` : ''}.`;
}

function linesOf(value: unknown): string[] {
  const items = itemsOf(value);
  if (items.length > 0) return items.map(describeItem);
  if (typeof value === 'string') return value.split('\n');
  return Array.isArray(value) ? value.map(inWords) : [inWords(value)];
}

function describeItem({ item, status, reason }: Item): string {
  const name = inWords(isRecord(item) ? (item.title ?? item) : item);
  if (status === 'completed') return `Kept: ${name}`;
  if (status === 'skipped') return `Skipped: ${name}`;
  // What follows the first line is a transcript, unless it is the list that the line opens.
  const [first = '', ...rest] = (reason ?? '').split('\n');
  const listed = first.endsWith(':') ? rest.slice(0, 3).map((line) => line.replace(/^- /, '')) : [];
  return `Undone: ${sentence(name)} ${[first, ...listed].join(' ')}`;
}

/** An object is its `title`, and then each other field by name. */
function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(', ');
  if (!isRecord(value)) return typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '');
  const { title, ...rest } = value;
  const fields = Object.entries(rest).map(
    ([key, each]) => `${key.charAt(0).toUpperCase()}${key.slice(1)}: ${inWords(each)}`,
  );
  return [inWords(title), ...fields].filter(Boolean).map(sentence).join(' ');
}

function sentence(text: string): string {
  return /[.!?]$/.test(text.trim()) ? text.trim() : `${text.trim()}.`;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
