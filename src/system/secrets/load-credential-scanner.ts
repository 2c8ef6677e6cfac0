import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { RULE_HINTS } from './rule-hints.js';

export interface Span {
  start: number;
  end: number;
}

/** A value in a format that its issuer documents, so very likely a real secret. */
export interface Credential extends Span {
  /** Whose format it is, such as `github` or `privatekey`. */
  kind: string;
}

export type CredentialScanner = (text: string) => Credential[];

const OVERLAP = 16_000;
const RULE_PREFIX = '@secretlint/secretlint-rule-';
/** `filter-comments` would let the scanned text silence the scan; `gcp` reads from disk, and `privatekey` covers it. */
const LEFT_OUT = new Set(['filter-comments', 'gcp']);
const URL_SECRET = /^[\w:+]{1,20}:\/\/(?:([\w-]+):x-oauth-basic|[^\s:/]*:([^\s/@]+))@/d;
const TOKEN = /^["']?((?:https:)?[\w+/=.~-]{8,})/d;
/** Formats that secretlint has no rule for. An installation token of GitHub is `ghs_`, the app's id, `_` and a JWT. */
const MORE_FORMATS = {
  github: /ghs_\d{1,20}_[\w-]{10,2000}\.[\w-]{10,8000}\.[\w-]{10,2000}/g,
  stripe: /\b[sr]k_live_[A-Za-z0-9]{24,200}/g,
};

/**
 * Runs secretlint's rules directly. Its engine records every rule of every call in a profiler that is never
 * emptied and is searched on each record, which makes a scan of many files quadratic.
 */
export async function loadCredentialScanner(hints = RULE_HINTS): Promise<CredentialScanner> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  let text = '';
  let found: Credential[] = [];
  const handlers = rules.flatMap((rule) => {
    const kind = rule.meta.id.slice(RULE_PREFIX.length);
    if (LEFT_OUT.has(kind)) return [];
    const context = {
      createTranslator: () => (_id: string, values: object) => values,
      report: ({ message, range }: { message: object; range: [number, number] }) =>
        found.push({ kind, ...narrow(text, kind, spanOfValue(text, range, message)) }),
    };
    const made = rule.create(context as unknown as SecretLintRuleContext, { enableIDScanRule: kind === 'aws' });
    return [{ file: (source: SecretLintSourceCode) => hints[kind]?.test(text) !== false && made.file?.(source) }];
  });
  const scan: CredentialScanner = (content) => {
    text = content;
    found = [];
    // The npm rule looks for registry tokens only in a file of this name.
    const source = { content, filePath: '.npmrc', ext: '' } as SecretLintSourceCode;
    for (const handler of handlers) void handler.file?.(source);
    for (const [kind, format] of Object.entries(MORE_FORMATS)) {
      for (const { index, 0: value } of content.matchAll(format))
        found.push({ kind, start: index, end: index + value.length });
    }
    return found.filter(({ start, end }) => end > start).sort((a, b) => a.start - b.start);
  };
  return (content) => inHalvesIfNeeded(scan, content);
}

/** A rule's pattern can overflow the stack on megabytes without a break. The halves overlap by more than any secret. */
function inHalvesIfNeeded(scan: CredentialScanner, content: string): Credential[] {
  try {
    return scan(content);
  } catch (error) {
    if (!(error instanceof RangeError) || content.length < OVERLAP * 4) throw error;
    const middle = content.length >> 1;
    const later = inHalvesIfNeeded(scan, content.slice(middle));
    return [
      ...inHalvesIfNeeded(scan, content.slice(0, middle + OVERLAP)),
      ...later.map((each) => ({ ...each, start: each.start + middle, end: each.end + middle })),
    ];
  }
}

/** Some rules report the value's length from the start of its label, so the value itself is looked for. */
function spanOfValue(text: string, [start, end]: [number, number], values: object = {}): Span {
  const value = Object.values(values).find((each) => typeof each === 'string' && each.length === end - start);
  const at = typeof value === 'string' ? text.indexOf(value, start) : -1;
  return at < 0 ? { start, end } : { start: at, end: at + end - start };
}

/** Some rules match to the end of the line, or a whole address. Masking that would hide the code around the secret. */
function narrow(text: string, kind: string, span: Span): Span {
  if (kind === 'privatekey') return span;
  const value = text.slice(span.start, span.end);
  const match = URL_SECRET.exec(value) ?? TOKEN.exec(value);
  const [from, to] = match?.indices?.[1] ?? match?.indices?.[2] ?? [0, 0];
  return { start: span.start + from, end: span.start + to };
}
