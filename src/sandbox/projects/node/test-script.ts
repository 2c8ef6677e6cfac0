import type { Commands } from './managers.js';

export type Scripts = ReadonlyMap<string, string>;

interface TestCommands {
  /** Without linters, type checks and watching. */
  test?: string;
  check?: string;
  /** The programs that `test` comes to run, in order. */
  runs: string[];
}

const CHECKER =
  /^(eslint|oxlint|tslint|jshint|standard|semistandard|ts-standard|xo|biome|prettier|dprint|stylelint|markdownlint\S*|tsd|tstyche|dtslint|attw|publint|knip|flow|(vue-)?tsc\b.*--noEmit)(\s|$)/;
const CHECKING_SCRIPT = /(^|[:_-])(lint|format|fmt|prettier|types?|typecheck|typescript|typings)($|[:_-])/;
const WATCH = /\s--watch(All)?(=true)?(?=\s|$)|(?<=\bvitest)\s+(watch|dev|-w)(?=\s|$)/g;
const CALL = /^(?:npm|pnpm|yarn|bun(?= run)|node(?= --run))\s+(?:(?:run|run-script|--run|-s|--silent)\s+)*([\w:.-]+)$/;
const VARIABLES = /^(?:\w+=\S*\s+)*/;
/** These are on PATH outside a script too. */
const ON_PATH = /^(node|npm|npx|pnpm|yarn|bun|bunx|deno|bash|sh|make|rm|mkdir|cp|echo|\S*\/\S*)(\s|$)/;

/** What runs the tests among a package's scripts. */
export function findTestCommands(scripts: Scripts, commands: Commands): TestCommands {
  const name = ['test', 'test:unit', 'unit'].find((each) =>
    /^(?!echo\b[^&]*(&& exit \d)?$)./.test(scripts.get(each) ?? ''),
  );
  if (name === undefined) return { runs: [] };
  const { kept, runs } = reduceScript(name, { scripts, commands, callers: [] });
  const test = kept.length > 0 ? kept.join(' && ') : undefined;
  const watches = withoutWatching(scripts.get(name) ?? '') !== scripts.get(name);
  return { test, check: watches ? test : commands.run(name), runs };
}

interface Context {
  scripts: Scripts;
  commands: Commands;
  callers: readonly string[];
}

interface Reduced {
  /** Commands that do all that it does, but for checking and watching. */
  kept: string[];
  isWhole: boolean;
  runs: string[];
}

function reduceScript(name: string, context: Context): Reduced {
  const { scripts, commands, callers } = context;
  const parts = [`pre${name}`, name, `post${name}`].flatMap((each) => partsOf(scripts.get(each) ?? ''));
  const reduced = parts.map((part) => reducePart(part, { ...context, callers: [...callers, name] }));
  const runs = reduced.flatMap((each) => each.runs);
  // With other shell syntax, a part may not mean the same by itself.
  const isPlain = parts.every((part) => !/[;|&`]|\$\(|\$\{?npm_|^(cd|export)\s|^\(/.test(part));
  if (!isPlain || reduced.every(({ isWhole }) => isWhole)) return { kept: [commands.run(name)], isWhole: true, runs };
  return { kept: reduced.flatMap(({ kept }) => kept), isWhole: false, runs };
}

function partsOf(script: string): string[] {
  return script
    .split('&&')
    .map((part) => part.trim())
    .filter((part) => part !== '')
    .flatMap((part) => {
      const listed = /^(?:run-s|run-p|npm-run-all)((?:\s+\w[\w:.-]*)+)$/.exec(part)?.[1];
      return listed?.match(/\S+/g)?.map((name) => `npm run ${name}`) ?? part;
    });
}

function reducePart(part: string, context: Context): Reduced {
  const { scripts, commands, callers } = context;
  const dropped = { kept: [], isWhole: false, runs: [] };
  const called = CALL.exec(part)?.[1];
  if (called !== undefined && scripts.has(called) && !callers.includes(called))
    return CHECKING_SCRIPT.test(called) && !/build|unit/.test(called) ? dropped : reduceScript(called, context);
  const once = withoutWatching(part);
  const variables = VARIABLES.exec(once)?.[0] ?? '';
  const program = once.slice(variables.length);
  if (CHECKER.test(program.replace(/^npx\s+/, ''))) return dropped;
  const typed = ON_PATH.test(program) ? once : `${variables}${commands.exec} ${program}`;
  return { kept: [typed], isWhole: once === part, runs: [program] };
}

/** Vitest watches by itself only in a terminal. Create React App does so anywhere. */
function withoutWatching(command: string): string {
  return command.replace(WATCH, '').replace(/\breact-scripts test(?!.*--watchAll=false)/, '$& --watchAll=false');
}
