import { clip, objectOf, plural } from '../../system/index.js';
import { plainLine } from '../sanitise/plain-text.js';
import type { StepReport } from './run-report.js';

/** An item of a `forEach`, on one short line: its `title`, if it has one. An earlier loop's result goes by its item. */
export function itemLabel(item: unknown): string {
  const fields = objectOf(item);
  if (fields.title === undefined && 'item' in fields && 'status' in fields) return itemLabel(fields.item);
  const named = fields.title ?? item;
  return clip(plainLine(typeof named === 'string' ? named : JSON.stringify(item)), 80);
}

/** How many items a step has got through, and its attempts if there were more than one for each. */
export function countFacts({ items, attempts }: StepReport): string[] {
  const count = (...statuses: string[]): number => items?.filter(({ status }) => statuses.includes(status)).length ?? 0;
  const begun = (items?.length ?? 0) - count('pending', 'skipped');
  const repeats = attempts > Math.max(1, begun) ? [plural(attempts, 'attempt')] : [];
  if (!items) return repeats;
  const all = plural(items.length, 'item');
  return [
    count('completed') === items.length ? all : `${count('completed')} of ${all}`,
    ...['undone', 'skipped'].flatMap((status) => (count(status) > 0 ? `${count(status)} ${status}` : [])),
    ...repeats,
  ];
}
