// Which scripts of a package.json a command runs.
import { isTestPath } from '../../git/index.js';
import { folderOf, join, nameOf, objectOf, parseJson } from '../../system/index.js';
import { isUnder, matchPlainGlobs, readArguments, valuesOf } from './arguments.js';
import type { Sources } from './runner.js';
import type { Word } from './shell-words.js';

export interface PackageScript {
  name: string;
  /** With the arguments that were passed on to it. */
  text: string;
  cwd: string;
  /** The package manager that runs it. */
  manager: string;
}

const MANAGER = /^(npm|pnpm|yarn|bun)(@.*)?$/;
const MANY = /^(npm-run-all2?|run-[sp])$/;
const TAKES_VALUE = /^(--(prefix|dir|cwd|filter|workspace|loglevel)|-[CF])$/;
const FOLDER = /^(--(prefix|dir|cwd)|-C)$/;
const EVERY_PACKAGE = /^(-r|--recursive|-ws|--workspaces?|--filter|-F)$/;
const MOST_PACKAGES = 100;

export function runsScripts([program = '', option]: readonly string[]): boolean {
  return MANAGER.test(program) || MANY.test(program) || (program === 'node' && option === '--run');
}

/** `words` are a command that `runsScripts`. `manager` is the one whose script holds them, if any. */
export async function findScripts(
  words: readonly Word[],
  { cwd, manager }: { cwd: string; manager: string | null },
  sources: Sources,
): Promise<PackageScript[]> {
  const program = nameOf(words[0]?.text ?? '');
  const args = readArguments(words.slice(1), TAKES_VALUE);
  const plain = args.filter(({ option }) => option === null);
  if (MANY.test(program)) {
    const scripts = await readScripts(cwd, sources);
    const asPath = (name: string): string => name.replaceAll(':', '/');
    const names = plain.flatMap(({ value }) =>
      value.includes('*')
        ? [...scripts.keys()].filter((name) => matchPlainGlobs([asPath(value)])(asPath(name)))
        : value,
    );
    return names.flatMap((name) => withHooks(scripts, { name, text: '', cwd, manager: manager ?? 'npm' }));
  }

  const own = program.replace(/@.*/, '');
  const named = plain.find(({ value }) => !/^(run|run-script|workspaces|foreach)$/.test(value));
  if (!named || (own === 'bun' && named === plain[0] && named.value === 'test')) return [];
  const after = args.slice(args.indexOf(named) + 1);
  // npm keeps the options before `--` for itself.
  const dashes = after.findIndex(({ option }) => option === '--');
  const passed = after.filter(
    ({ option }, i) => i !== dashes && (own !== 'npm' || option === null || (dashes >= 0 && i > dashes)),
  );
  const options = args.filter((arg) => !passed.includes(arg));
  const start = join(cwd, valuesOf(options, FOLDER)[0] ?? '');
  const isEvery = valuesOf(options, EVERY_PACKAGE).length > 0 || plain[0]?.value === 'workspaces';
  const name = own !== 'yarn' && named.value === 't' ? 'test' : named.value;
  const text = passed.flatMap(({ raw }) => raw).join(' ');
  const found: PackageScript[] = [];
  for (const folder of isEvery ? packagesUnder(start, sources) : [start]) {
    found.push(
      ...withHooks(await readScripts(folder, sources), {
        name,
        text,
        cwd: folder,
        manager: own === 'node' ? 'npm' : own,
      }),
    );
  }
  return found;
}

function packagesUnder(start: string, { paths }: Sources): string[] {
  return [...paths]
    .filter((path) => nameOf(path) === 'package.json' && !isTestPath(path))
    .map(folderOf)
    .filter((folder) => folder !== start && isUnder(folder, start))
    .slice(0, MOST_PACKAGES);
}

async function readScripts(folder: string, sources: Sources): Promise<Map<string, string>> {
  const { scripts } = objectOf(parseJson(await sources.read(join(folder, 'package.json'))));
  return new Map(
    Object.entries(objectOf(scripts)).flatMap(([name, text]) => (typeof text === 'string' ? [[name, text]] : [])),
  );
}

/** `call.text` is what is passed on. */
function withHooks(scripts: ReadonlyMap<string, string>, call: PackageScript): PackageScript[] {
  if (!scripts.has(call.name)) return [];
  return [`pre${call.name}`, call.name, `post${call.name}`].flatMap((name) => {
    const text = scripts.get(name);
    return text === undefined ? [] : { ...call, name, text: name === call.name ? `${text} ${call.text}` : text };
  });
}
