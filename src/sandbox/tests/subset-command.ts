// Writes the command that runs some test files as one call of a runner would, for a person to type at the root.
import { ASSIGNMENT, type Call, KEYWORD, type Place, type Step, programName } from './find-calls.js';
import { type Word, quotePath, rawOf } from './shell-words.js';

/** Commands and scripts that judge the code, and make nothing that tests need. */
const CHECKER =
  /^(\w*lint\w*|prettier|standard|neostandard|xo|biome|tsd|tstyche|attw|knip|ruff|mypy|pyright|flake8|black|isort|echo|c8|nyc|coverage|staticcheck|gofmt)$/;
const CHECKING_SCRIPT = /lint|format|fmt|prettier|check|(^|test.)types?($|cript)|style|spell/i;
const CHECKING_COMMAND = /\b(go vet|cargo (clippy|fmt|check))\b|--noEmit\b/;
const LAUNCHERS: Record<string, string> = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn run', bun: 'bun x' };
/** Programs that a package script does not find in its dependencies. */
const SYSTEM_PROGRAM =
  /^(node|bun|bunx|npm|npx|pnpm|yarn|corepack|env|export|set|unset|source|\.|time|timeout|xvfb-run|(ba)?sh|make|rm|cp|mv|mkdir|touch|git|go|cargo|uv|poetry|python[\d.]*|pytest)$|\//;

/** `commands` holds the runner's arguments for each of its runs. Null if the call cannot be taken out of its script. */
export function subsetCommand(call: Call, commands: readonly string[][], paths: readonly string[]): string | null {
  if ([...call.earlier, call].some(({ command }) => KEYWORD.test(command.words[0]?.text ?? ''))) return null;
  const start = withoutCoverage([...call.before, ...call.program]);
  const steps = call.earlier.filter((step) => isSetup(step, call, paths));
  const typed = [
    ...steps.map((step) => ({ cwd: step.cwd, text: asTyped(step, step.command.words, [], step.command.raw) })),
    ...commands.map((args) => ({ cwd: call.cwd, text: asTyped(call, start, args) })),
  ];
  const isOneFolder = typed.every(({ cwd }) => cwd === call.cwd);
  const text = typed.map((each) => (isOneFolder ? each.text : inFolder(each.cwd, each.text))).join(' && ');
  // These have a value only inside a package script, and a here-document's text is not kept.
  return /\$\{?npm_/.test(text) || steps.some(({ command }) => command.raw.includes('<<'))
    ? null
    : inFolder(isOneFolder ? call.cwd : '', text);
}

/** Whether a command is that of a linter, a formatter or a type checker, by the look of it. */
export function onlyChecks(command: string): boolean {
  const words = command.split(/\s+/).map(programName);
  const isChecker = (word: string): boolean => CHECKER.test(word) || /lint|format|fmt|type.?check|^tsc$/.test(word);
  return !/test|spec/.test(command) && (CHECKING_COMMAND.test(command) || words.some(isChecker));
}

function inFolder(cwd: string, text: string): string {
  return cwd === '' ? text : `(cd ${quotePath(cwd)} && ${text})`;
}

function isSetup({ command, scripts, cwd }: Step, call: Call, paths: readonly string[]): boolean {
  const programs = command.words.map(({ text }) => programName(text)).filter((text) => !ASSIGNMENT.test(text));
  const [program = ''] = programs.filter((text) => !/^(npx|uv|poetry|run|exec|python[\d.]*|-.*)$/.test(text));
  const isOwnScript = (name: string): boolean => call.scripts.includes(name);
  if (CHECKER.test(program) || CHECKING_COMMAND.test(command.raw)) return false;
  if (scripts.some((name) => CHECKING_SCRIPT.test(name) && !isOwnScript(name))) return false;
  // A runner that is given TypeScript does not need it compiled.
  const onlyChecksTypes =
    program === 'tsc' &&
    scripts.every(isOwnScript) &&
    !/ (-b|--build)\b/.test(command.raw) &&
    paths.every(isTypeScript);
  const isOtherPackages =
    cwd !== call.cwd && cwd !== '' && scripts.length > 0 && scripts.at(-1)?.endsWith(call.scripts.at(-1) ?? ' ');
  return !onlyChecksTypes && !isOtherPackages;
}

function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

/** Leaves out `c8`, `nyc` and `coverage run` with their options: a floor fails any run of a few files. */
function withoutCoverage(words: readonly Word[]): Word[] {
  const names = words.map(({ text }) => programName(text));
  const at = names.findIndex((name) => /^(c8|nyc|coverage)$/.test(name));
  const tool = words[at];
  if (!tool) return [...words];
  if (names[at] === 'coverage') {
    const python =
      names[at - 1] === '-m' ? [] : [{ ...tool, text: 'python', raw: tool.raw.replace(/coverage$/, 'python') }];
    const module = names.indexOf('-m', at);
    return module < 0
      ? [...words]
      : [...words.slice(0, at), ...python, ...words.slice(python.length > 0 ? module : module + 1)];
  }
  const next = names.findIndex((name, i) => i > at && /^(node|npx|npm|pnpm|yarn|cross-env|env)$/.test(name));
  // `npx c8 node` must not become `npx node`.
  const kept = words.slice(0, at).filter(({ text }) => names[next] !== 'node' || ASSIGNMENT.test(text));
  return [...kept, ...words.slice(next < 0 ? -1 : next)];
}

/** Outside its package script, a program of the dependencies needs the package manager before it. */
function asTyped({ manager, outer }: Place, words: readonly Word[], args: readonly string[], whole?: string): string {
  const first = words.find(({ text }) => !ASSIGNMENT.test(text));
  const plain = words.filter((word) => word !== first || word.text !== 'cross-env');
  const at = plain.findIndex(({ text }) => !ASSIGNMENT.test(text));
  const program = plain[at]?.text ?? '.';
  const isLaunched = manager !== null && (!SYSTEM_PROGRAM.test(program) || (manager === 'yarn' && program === 'node'));
  const launcher = isLaunched ? [program === 'node' ? 'yarn' : (LAUNCHERS[manager] ?? 'npx')] : [];
  const variables = outer.filter(({ text }) => ASSIGNMENT.test(text)).map(asAssignment);
  if (whole !== undefined && at === 0 && plain.length === words.length) return [...launcher, whole].join(' ');
  const own = at < 0 ? plain : plain.slice(0, at);
  return [...variables, ...own.map(asAssignment), ...launcher, ...rawOf(plain.slice(own.length)), ...args].join(' ');
}

/** `cross-env` also takes `"NAME=a b"`, which bash does not. */
function asAssignment({ raw }: Word): string {
  return raw.replace(/^(["'])(\w+=)/, '$2$1');
}
