import { type EmptyHandler, readSyntax } from '../../../languages/index.js';
import { nameOf } from '../../../system/index.js';
import { type Script, embeddedScripts } from './embedded-scripts.js';

const WORKFLOW =
  /(^|\/)(\.(github|gitea|forgejo|circleci|buildkite|gitlab)\/.+|action|\.gitlab-ci|\.travis|\.cirrus|azure-pipelines|bitbucket-pipelines)\.ya?ml$/;

export interface Swallow extends Omit<EmptyHandler, 'kind'> {
  kind: EmptyHandler['kind'] | 'continue-on-error';
  /** The name of the innermost function around it. */
  within?: string;
  /** What a workflow's step runs. */
  command?: string;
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

/** What may stand before the program: variables, and programs that only start another. */
const LAUNCHER =
  /^(\w+=("[^"]*"|'[^']*'|\S*)|sudo|env|time|exec|do|then|cross-env|xvfb-run|timeout \S+|npx|bunx|(pnpm|bundle) exec|(uv|poetry|pipenv) run|python[\d.]* -m|-\S+)\s+/;
const CHECKER =
  /^(jest|vitest|mocha|ava|tap|tsc|eslint|oxlint|pytest|py\.test|unittest|tox|nox|mypy|pyright|flake8|pylint|rspec|rubocop|phpunit|ctest|bats|shellcheck|golangci-lint|staticcheck|gcc|g\+\+|cc|cxx|clang|clang\+\+|rustc|javac|webpack|msbuild)$/;
/** These build unless they are told to do something else. */
const BUILDER = /^(g?make|ninja|cmake|mvnw?|gradlew?)$/;
const RUNNER =
  /^(npm|pnpm|yarn|bun|deno|node|cargo|go|dotnet|swift|xcodebuild|bazel|meson|docker|podman|just|rake|mix|turbo|nx|vite|next|playwright|ruff|python[\d.]*|(ba)?sh)$/;
const TASK = /(^|[\s/:_-])(build|compile|(run)?tests?|lint|(type-?)?check|verify|vet|clippy|nextest|e2e)($|[\s:._-])/;
const NO_CHECK =
  /(^|\s)(--?version|-print\S*|-E|--help|--fix|--stop|\S*clean|uninstall|rmi?|stop|kill|down|prune|logs|cp|pull)($|\s)/;
const CLEARS_UP =
  /^(rm|rmi|rmdir|p?kill|killall|umount|remove|delete|destroy|prune|purge|uninstall|stop|down|tear-?down|(dist)?clean(-?up)?)($|[:._-])/;

interface Command {
  path: string;
  program: string;
  words: string[];
}

/** Whether shell code builds or tests. Ignoring the failure of `rm`, `grep` or `kill` is ordinary. */
export function isBuildCommand(code: string): boolean {
  // In `a || true && b || true`, the second guards only `b`.
  return commandsOf(code, 'last').some(builds);
}

/** Whether shell code does nothing but take down or delete things. */
export function isCleanUp(code: string): boolean {
  const commands = commandsOf(code, 'all').filter(({ program }) => !/^(|#.*|cd|echo|true|:|\d)$/.test(program));
  return commands.length > 0 && commands.every(cleansUp);
}

function commandsOf(code: string, part: 'all' | 'last'): Command[] {
  const joined = code.replace(/\\\n/g, ' ').replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[\s;&|()]/g, '_'));
  const own = part === 'all' ? joined : (joined.split(/\|\|\s*(?:true|:)/).at(-1) ?? '');
  return own.split(/&&|[|;\n(){]/).map((text) => {
    let command = text.trim();
    while (LAUNCHER.test(command)) command = command.replace(LAUNCHER, '');
    const [path = '', ...words] = command.split(/\s+/);
    return { path, program: nameOf(path).replace(/["']/g, ''), words };
  });
}

function builds({ path, program, words }: Command): boolean {
  const rest = words.join(' ').replace(/\d?>.*/, '');
  if (NO_CHECK.test(rest)) return false;
  if (CHECKER.test(program) || BUILDER.test(program)) return true;
  if (RUNNER.test(program)) return TASK.test(rest) || words.slice(0, 2).some((word) => CHECKER.test(word));
  return path.includes('/') && program !== 'test' && TASK.test(program);
}

/** The program or its subcommand says so. A builder runs every target that it is given, as in `mvn clean install`. */
function cleansUp({ program, words }: Command): boolean {
  const operands = words.filter((word) => !/^(-|\d?>)/.test(word)).map(nameOf);
  if (BUILDER.test(program)) return operands.length > 0 && operands.every((word) => CLEARS_UP.test(word));
  if (program === 'git' && words.some((word) => /^(--delete|-[dD])$/.test(word))) return true;
  const names = [program, ...operands.slice(0, 2)];
  const verb = names.findIndex((word) => CLEARS_UP.test(word));
  return verb >= 0 && !names.slice(0, verb).some((word) => CHECKER.test(word) || TASK.test(word));
}
