import * as z from 'zod/mini';
import { severities } from '../../probes/index.js';
import { type InlineText, folded, joinBlocks } from '../../report/index.js';
import { parseJson } from '../../system/index.js';

/** With no more than this, a comment cannot outgrow GitHub's 65,536 characters. */
export const MOST_ENTRIES = 4;

const entrySchema = z.object({
  lens: z.string(),
  id: z.string(),
  /** Whether a model raised it, so that probes alone cannot show it to be gone. */
  modelled: z.boolean(),
  severity: z.enum(severities),
  state: z.enum(['open', 'fixed', 'withdrawn', 'dismissed', 'waived', 'lowered']),
});
const headerSchema = z.object({
  /** Written by `--post`. The gate and a laptop never edit each other's comments. */
  local: z.boolean(),
  /** Whether it was we who resolved the thread. */
  resolved: z.boolean(),
  entries: z.array(entrySchema),
});

/** One finding in a comment. Its text is kept as rendered, because the next job to edit the comment may not have it. */
export type InlineEntry = z.infer<typeof entrySchema> & InlineText;
export type InlineContent = Omit<z.infer<typeof headerSchema>, 'entries'> & { entries: InlineEntry[] };

const LABELS = {
  blocker: '❌ **Blocker**',
  concern: '⚠️ **Concern**',
  note: '**Note**',
  fixed: '✅ **Fixed**',
  withdrawn: '**No longer found**',
  dismissed: '**Dismissed**',
  waived: '**Waived**',
  lowered: '**Now a note**',
};
const HEADER = /^<!-- swarm-inline: (.*) -->(?:\n|$)/;
const LOCAL_NOTE = "> **Local run.** This is not the gate's result.";

export const isOpen = ({ state }: InlineEntry): boolean => state === 'open';

/** The most severe open finding is shown whole. The others are named, with their text folded. */
export function formatInline({ local, resolved, entries }: InlineContent, { fork = false } = {}): string {
  const rank = (entry: InlineEntry): number => (isOpen(entry) ? severities.indexOf(entry.severity) : severities.length);
  const sorted = entries.toSorted((a, b) => rank(a) - rank(b));
  const json = JSON.stringify(headerSchema.parse({ local, resolved, entries: sorted })).replaceAll('>', '\\u003e');
  const hint = howToDismiss(sorted.filter(isOpen), fork);
  return joinBlocks(`<!-- swarm-inline: ${json} -->`, local && LOCAL_NOTE, ...sorted.map(formatEntry), hint);
}

/** On a fork, no workflow that may post hears a reply, so the line names the way that works at once. */
function howToDismiss([first, second]: readonly InlineEntry[], fork: boolean): string {
  if (!first) return '';
  const id = second || !/^\w+$/.test(first.id) ? 'ID' : first.id;
  const how = fork
    ? `comment \`/review-swarm dismiss ${id} REASON\` in the main conversation`
    : 'reply `/review-swarm dismiss REASON`';
  return `<sub>To dismiss ${second ? 'these' : 'this'}, someone with write access can ${how}.</sub>`;
}

function formatEntry(entry: InlineEntry, index: number): string {
  const part = (name: keyof InlineText): string =>
    entry[name] && `${opening(name, index)}${entry[name]}\n\n<!-- swarm-end -->`;
  const label = LABELS[entry.state === 'open' ? entry.severity : entry.state];
  const rest = joinBlocks(part('detail'), part('suggestion'));
  return joinBlocks(
    index > 0 && isOpen(entry) ? `${label}, also found here` : label,
    part('title'),
    index === 0 && isOpen(entry) ? rest : folded('Details', rest),
  );
}

/** Null unless the comment opens with our marker. Anyone can write one: check the author before believing it. */
export function parseInline(body: string): InlineContent | null {
  // An edit in the browser changes the line endings.
  const text = body.replaceAll('\r\n', '\n');
  const header = headerSchema.safeParse(parseJson(HEADER.exec(text)?.[1] ?? '')).data;
  if (!header) return null;
  const entries = header.entries.map((entry, index) => {
    const part = (name: keyof InlineText): string =>
      text.split(opening(name, index))[1]?.split('\n\n<!-- swarm-end -->')[0] ?? '';
    return { ...entry, title: part('title'), detail: part('detail'), suggestion: part('suggestion') };
  });
  return { ...header, entries };
}

/** Sanitised text cannot hold a marker, so these are ours. */
function opening(name: keyof InlineText, index: number): string {
  return `<!-- swarm-${name}: ${index} -->\n`;
}
