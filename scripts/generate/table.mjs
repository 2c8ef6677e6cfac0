import { inspect, isList, keysIn } from './key-of.mjs';

export const code = (text) => `\`${text}\``;
export const codes = (names) => names.map(code).join(', ');

/** Prettier aligns the columns. */
export function table(headings, rows) {
  const cell = (text = '') => text.replaceAll('|', '\\|').replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** A row of name, default and meaning for each key, and then for those inside it, unless it is one of `closed`. */
export function keyRows(keys, closed = [], prefix = '') {
  return Object.entries(keys).flatMap(([name, key]) => {
    const inner = closed.includes(name) ? null : keysIn(key);
    const choices = key.holds._zod && inspect(key.holds).meta.enum;
    const meaning = [key.description, choices && `One of ${codes(choices)}`].filter(Boolean).join('. ');
    const row = [code(prefix + name), defaultOf(key), meaning];
    return [row, ...(inner ? keyRows(inner, [], `${prefix}${name}${isList(key) ? '[]' : ''}.`) : [])];
  });
}

export const keyTable = (keys, closed) => table(['Key', 'Default', 'Meaning'], keyRows(keys, closed));

/** The rows of several things in one table, with each thing's name beside its first. */
export function groupedRows(groups) {
  return groups.flatMap(([name, rows]) => rows.map((row, i) => [i === 0 ? code(name) : '', ...row]));
}

function defaultOf({ required, default: value, unset = '' }) {
  if (required) return 'required';
  return value === undefined ? unset : codes([value].flat());
}
