// Reviewdog's diagnostic format.
import * as z from 'zod/mini';
import { type LinterOutput, type LinterResult, lastLine, ruleName, toolName } from './linter-result.js';

const maybe = z.nullish;
const source = maybe(z.object({ name: z.optional(z.string()) }));
/** It is a protocol buffer's enum, which may be written by name or by number. */
const severity = maybe(z.union([z.string(), z.number()]));
const position = maybe(z.object({ line: maybe(z.number()), column: maybe(z.number()) }));
const diagnostic = z.object({
  message: z.string(),
  location: z.object({ path: z.string(), range: maybe(z.object({ start: position, end: position })) }),
  severity,
  source,
  code: maybe(z.object({ value: maybe(z.string()), url: maybe(z.string()) })),
});
const rdjsonSchema = z.object({ source, severity, diagnostics: maybe(z.array(diagnostic)) });

export function parseRdjson(json: unknown): LinterOutput {
  const all = rdjsonSchema.parse(json);
  const results = (all.diagnostics ?? []).map(({ message, location: { path, range }, code, ...own }): LinterResult => ({
    tool: toolName((own.source ?? all.source)?.name),
    rule: ruleName(code?.value ?? undefined),
    level: levelOf(own.severity) ?? levelOf(all.severity) ?? 'error',
    message,
    path: path.replaceAll('\\', '/'),
    line: range?.start?.line || null,
    endLine: lastLine(range?.end?.line, range?.end?.column),
    url: code?.url ?? null,
  }));
  return { tools: [...(all.source ? [toolName(all.source.name)] : []), ...results.map(({ tool }) => tool)], results };
}

function levelOf(written: z.output<typeof severity>): LinterResult['level'] | undefined {
  const number =
    typeof written === 'string' ? ['error', 'warning', 'info'].indexOf(written.toLowerCase()) + 1 : written;
  return (['error', 'warning', 'note'] as const)[(number ?? 0) - 1];
}
