import { plainText } from '../sanitise/plain-text.js';

/** HTML that is safe to put in a page. Construct one only from our own text, or from what a library has escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

/** Null, undefined and false are nothing. */
export type Content = Markup | string | number | null | undefined | false | readonly Content[];

/** A template in which every string is untrusted: it is sanitised and escaped. Attribute values need their quotes. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, i) => part.replace(/\n +/g, '\n') + sourceOf(values[i])).join(''));
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `a · b`, without the parts that are empty. */
export function dotted(...parts: Content[]): Markup {
  return new Markup(parts.map(sourceOf).filter(Boolean).join(' · '));
}

function sourceOf(value: Content): string {
  if (value === null || value === undefined || value === false) return '';
  if (value instanceof Markup) return value.source;
  return typeof value === 'object' ? value.map(sourceOf).join('') : escapeHtml(plainText(String(value)));
}
