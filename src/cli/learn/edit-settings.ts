import { type Node, isMap, isSeq, parseDocument, stringify } from 'yaml';
import type { Waiver } from '../../config/index.js';

const HEADING = '## Findings that were dismissed here';
const ADVICE = 'Do not raise the like of these again, unless the reason that was given does not hold for this change.';

/** A config's text with more waivers. All else stays as it was typed, unless they can only be added by rewriting it. */
export function withWaivers(text: string, waivers: readonly Waiver[]): string {
  const document = parseDocument<Node, false>(text, { schema: 'failsafe' });
  const list = document.get('waivers', true);
  const items = stringify(waivers, { lineWidth: 0 });
  if (isSeq(list) && !list.flow && list.range) {
    const [start, end] = list.range;
    const margin = text.slice(text.lastIndexOf('\n', start) + 1, start);
    return endLine(text.slice(0, end)) + indent(items, margin) + text.slice(end);
  }
  const gap = text.includes('\n\n') && !text.endsWith('\n\n') ? '\n' : '';
  const appended = `${endLine(text)}${gap}waivers:\n${indent(items, '  ')}`;
  if (parseDocument(appended).errors.length === 0) return appended;
  const old: unknown = document.toJS()?.waivers;
  if (!isMap(document.contents)) document.contents = document.createNode({});
  document.set('waivers', [...[old || []].flat(), ...waivers]);
  return document.toString({ lineWidth: 0 });
}

/** A lens file's text with those of these lines that it lacks. */
export function withDismissed(text: string, lines: readonly string[]): string {
  const added = [...new Set(lines)].filter((line) => !text.includes(line)).map((line) => `${line}\n`);
  if (added.length === 0) return text;
  const opening = `${HEADING}\n\n${ADVICE}\n\n`;
  if (text.includes(opening)) return text.replace(opening, () => opening + added.join(''));
  return `${text && `${endLine(text)}\n`}${opening}${added.join('')}`;
}

function endLine(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function indent(text: string, margin: string): string {
  return text.replace(/^(?=.)/gm, margin);
}
