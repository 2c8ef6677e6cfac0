// SARIF 2.1.0, as far as it says what was found and where.
import { unescape } from 'node:querystring';
import * as z from 'zod/mini';
import { UserError, clip } from '../../system/index.js';
import { type LinterOutput, type LinterResult, lastLine, ruleName, toolName } from './linter-result.js';

const maybe = z.nullish;
const text = maybe(z.string());
const number = maybe(z.number());
const message = z.object({ text, id: text, arguments: maybe(z.array(z.string())) });
const artifact = z.object({ uri: text, uriBaseId: text, index: number });
const ruleSchema = z.object({
  id: text,
  helpUri: text,
  defaultConfiguration: maybe(z.object({ level: text })),
  messageStrings: maybe(z.record(z.string(), message)),
});
const component = z.object({ name: text, rules: maybe(z.array(ruleSchema)) });
const place = z.object({
  artifactLocation: maybe(artifact),
  region: maybe(z.object({ startLine: number, endLine: number, endColumn: number })),
});
const resultSchema = z.object({
  ruleId: text,
  ruleIndex: number,
  rule: maybe(z.object({ id: text })),
  kind: text,
  level: text,
  baselineState: text,
  suppressions: maybe(z.array(z.object({ status: text }))),
  message,
  locations: maybe(z.array(z.object({ physicalLocation: maybe(place) }))),
});
const notifications = maybe(z.array(z.object({ level: text, message })));
const runSchema = z.object({
  tool: z.object({ driver: component, extensions: maybe(z.array(component)) }),
  invocations: maybe(
    z.array(
      z.object({
        executionSuccessful: maybe(z.boolean()),
        toolExecutionNotifications: notifications,
        toolConfigurationNotifications: notifications,
      }),
    ),
  ),
  originalUriBaseIds: maybe(z.record(z.string(), artifact)),
  artifacts: maybe(z.array(z.object({ location: maybe(artifact) }))),
  results: maybe(z.array(resultSchema)),
});
const sarifSchema = z.object({ runs: z.array(runSchema) });

type Run = z.output<typeof runSchema>;
type Result = z.output<typeof resultSchema>;
type Rule = z.output<typeof ruleSchema>;

export function parseSarif(json: unknown): LinterOutput {
  const { runs } = sarifSchema.parse(json);
  if (runs.length === 0) throw new UserError('it holds no run of any tool');
  return { tools: runs.map(({ tool }) => toolName(tool.driver.name ?? undefined)), results: runs.flatMap(resultsOf) };
}

function resultsOf(run: Run): LinterResult[] {
  const { driver, extensions } = run.tool;
  const tool = toolName(driver.name ?? undefined);
  // A tool that gave up has found nothing, which must not count as clean.
  if (!run.results || run.invocations?.some(({ executionSuccessful }) => executionSuccessful === false))
    throw new UserError(`it says that ${tool} did not finish${complaintOf(run)}`);
  const rules = new Map([driver, ...(extensions ?? [])].flatMap((each) => each.rules ?? []).map((r) => [r.id, r]));
  return run.results.filter(stands).flatMap((result): LinterResult[] => {
    const id = result.ruleId ?? result.rule?.id ?? driver.rules?.[result.ruleIndex ?? -1]?.id;
    const rule = rules.get(id);
    const { artifactLocation, region } = result.locations?.[0]?.physicalLocation ?? {};
    const path = artifactLocation && pathOf(artifactLocation, run);
    if (!path) return [];
    const level = result.level ?? rule?.defaultConfiguration?.level ?? 'warning';
    return [
      {
        tool,
        rule: ruleName(id ?? undefined),
        level: level === 'error' || level === 'warning' ? level : 'note',
        message: messageOf(result, rule),
        path,
        line: region?.startLine || null,
        endLine: lastLine(region?.endLine, region?.endColumn),
        url: rule?.helpUri ?? null,
      },
    ];
  });
}

function complaintOf({ invocations }: Run): string {
  const said = (invocations ?? [])
    .flatMap((each) => [...(each.toolExecutionNotifications ?? []), ...(each.toolConfigurationNotifications ?? [])])
    .find(({ level }) => level === 'error')?.message.text;
  return said ? ` (${clip(said, 300)})` : '';
}

/** A file also lists checks that passed, results that are gone, and those that a comment in the code switches off. */
function stands({ kind, baselineState, suppressions }: Result): boolean {
  const isSuppressed = suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
  return (kind ?? 'fail') === 'fail' && baselineState !== 'absent' && !isSuppressed;
}

function messageOf({ message: own }: Result, rule: Rule | undefined): string {
  const template = own.text ?? rule?.messageStrings?.[own.id ?? '']?.text ?? '';
  return template.replace(/\{(\d+)\}/g, (whole, index: string) => own.arguments?.[Number(index)] ?? whole);
}

function pathOf(location: z.output<typeof artifact>, run: Run): string | null {
  const { uri, uriBaseId } = location.uri ? location : (run.artifacts?.[location.index ?? -1]?.location ?? location);
  if (!uri) return null;
  const base = /^(file:|\/)/.test(uri) ? '' : (run.originalUriBaseIds?.[uriBaseId ?? '']?.uri ?? '');
  return unescape(`${base}${uri}`.replace(/^file:(\/\/[^/]*)?/, '')).replaceAll('\\', '/');
}
