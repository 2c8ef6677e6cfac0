import { relative } from 'node:path';
import type { Config } from '../../config/index.js';
import { type Finding, type Severity, severities, showPlace } from '../../probes/index.js';
import { clip, groupBy, listSome, messageOf, plural } from '../../system/index.js';
import { type Draft, finishFindings } from '../lens/finish-findings.js';
import type { Sources } from '../sources.js';
import { scopesOf } from '../waivers.js';
import type { LinterResult } from './linter-result.js';
import { placeResults } from './place-results.js';
import { readLinterFile } from './read-linter-file.js';

export interface ImportResults {
  /** `import/TOOL`, for each tool that ran. */
  rules: string[];
  findings: Finding[];
  notices: string[];
  errors: string[];
}

/** Of one rule. The last of them lists the rest. */
const MOST_SHOWN = 10;
const MOST_LISTED = 20;

/** What the team's own linters found on the changed lines. A file that cannot be read does not stop the others. */
export async function importResults(
  sources: Sources,
  files: readonly string[],
  config: Config,
): Promise<ImportResults> {
  const tools = new Set<string>();
  const kept = new Map<string, LinterResult>();
  const [notices, errors]: [string[], string[]] = [[], []];
  for (const file of files) {
    const root = sources.repo.clone?.workTree;
    const name = root && file.startsWith(root) ? relative(root, file) : file;
    try {
      const output = await readLinterFile(file);
      const placed = await placeResults(sources, file, output.results);
      for (const tool of output.tools) tools.add(tool);
      for (const result of placed.kept) kept.set(JSON.stringify(result), result);
      notices.push(
        `Imported ${name}: ${placed.kept.length} of ${plural(output.results.length, 'result')} on changed lines.`,
      );
      if (placed.unknown.length > 0)
        notices.push(`${name} names files that are not in this repository: ${listSome(placed.unknown, 3)}.`);
    } catch (error) {
      errors.push(
        `${name} could not be imported: ${messageOf(error)}. Have the linter write SARIF or rdjson there, before the review starts.`,
      );
    }
  }
  const said = await Promise.all(
    // A message can quote a secret, which has to be masked before it is cut.
    [...kept.values()].map(async (result) => ({ ...result, message: await sources.redactor.text(result.message) })),
  );
  const drafts = said.map((result) => draftOf(result, severityOf(result, config.imports)));
  // A waiver for the path of a folded finding must not cover the other paths in it.
  const kindOf = ({ rule, severity, path }: Draft): string =>
    [severity, rule, scopesOf(config, rule)?.(path ?? '')].join(' ');
  const alike = [...groupBy(drafts, kindOf).values()];
  const findings = await finishFindings(sources, alike.flatMap(folded));
  return { rules: [...tools].map((tool) => `import/${tool}`), findings, notices, errors };
}

/** An error counts as the config says, and a warning as one step less. */
function severityOf({ tool, level }: LinterResult, imports: Config['imports']): Severity {
  const ofError = (Object.hasOwn(imports, tool) && imports[tool]) || 'concern';
  return severities[severities.indexOf(ofError) + { error: 0, warning: 1, note: 2 }[level]] ?? 'note';
}

function draftOf({ tool, rule, level, message, path, line, endLine, url }: LinterResult, severity: Severity): Draft {
  const said = message.trim();
  const title = clip(said.split(/\n|(?<=\w\w\.) /, 1)[0] || rule, 160);
  const rest = said.startsWith(title) ? said.slice(title.length).trim() : said;
  const source = `${tool} reports this as ${level === 'error' ? 'an' : 'a'} ${level}.`;
  const body = [clip(rest, 2000), url?.startsWith('https://') ? `${source} See ${url}` : source];
  return {
    rule: `import/${tool}/${rule}`,
    severity,
    title,
    body: body.filter(Boolean).join('\n\n'),
    path,
    line,
    endLine,
  };
}

function folded(drafts: readonly Draft[]): readonly Draft[] {
  const rest = drafts.slice(MOST_SHOWN - 1);
  const [first] = rest;
  if (!first || rest.length === 1) return drafts;
  const places = rest.map(({ path, line, title }) => `- ${showPlace(path ?? '', line)}: ${title}`);
  const more = rest.length > MOST_LISTED ? [`- and ${rest.length - MOST_LISTED} more`] : [];
  const last = {
    ...first,
    title: `${rest.length} more results of the same rule`,
    body: [...places.slice(0, MOST_LISTED), ...more].join('\n'),
    // A dismissal of these must not cover others that join them later.
    key: JSON.stringify(rest.map(({ path, title }) => [path, title])),
  };
  return [...drafts.slice(0, MOST_SHOWN - 1), last];
}
