import type { EmptyHandler } from '../../../syntax/find-empty-handlers.js';
import { readSyntax } from '../../../syntax/read-syntax.js';
import { type Script, embeddedScripts } from './embedded-scripts.js';
import { isBuildCommand } from './is-build-command.js';

const WORKFLOW =
  /(^|\/)(\.(github|gitea|forgejo|circleci|buildkite|gitlab)\/.+|action|\.gitlab-ci|\.travis|\.cirrus|azure-pipelines|bitbucket-pipelines)\.ya?ml$/;

export interface Swallow extends Omit<EmptyHandler, 'kind'> {
  kind: EmptyHandler['kind'] | 'continue-on-error';
  /** The name of the innermost function around it. */
  within?: string;
}

/** Every place in a file that drops a failure, with a reason or without. Null for a file that cannot be checked. */
export async function findSwallows(path: string, lines: readonly string[]): Promise<Swallow[] | null> {
  if (WORKFLOW.test(path)) {
    if (!lines.some((line) => /\|\||continue-on-error/.test(line))) return [];
    const { scripts, tolerated } = (await import('./read-workflow.js')).readWorkflow(lines);
    const steps = tolerated.map((step): Swallow => ({ ...step, kind: 'continue-on-error', endLine: step.line }));
    return [...(await inScripts(scripts)), ...steps];
  }
  const scripts = embeddedScripts(path, lines);
  return scripts ? inScripts(scripts) : inCode(path, lines);
}

async function inCode(path: string, lines: readonly string[]): Promise<Swallow[] | null> {
  const syntax = await readSyntax(path, lines);
  if (!syntax) return null;
  return syntax.emptyHandlers
    .filter(({ kind, guarded }) => kind !== 'or-true' || isBuildCommand(guarded))
    .map((handler) => ({
      ...handler,
      within: syntax.functions.findLast(({ line, endLine }) => line <= handler.line && endLine >= handler.endLine)
        ?.name,
    }));
}

async function inScripts(scripts: readonly Script[]): Promise<Swallow[]> {
  const found: Swallow[] = [];
  for (const { line, lines, commented } of scripts.filter((script) => script.lines.join().includes('||'))) {
    for (const swallow of (await inCode('script.sh', lines)) ?? []) {
      const place = { line: swallow.line + line - 1, endLine: swallow.endLine + line - 1 };
      found.push({ ...swallow, ...place, commented: commented || swallow.commented });
    }
  }
  return found;
}
