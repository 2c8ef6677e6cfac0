import { groupBy } from '../../../system/index.js';
import { type Argument, isUnder, readArguments, valuesOf, without, wordsOf } from '../arguments.js';
import type { Runner, Use } from '../runner.js';
import { quoteWord, rawOf } from '../shell-words.js';
import { cargoOutputReader } from './cargo-output.js';
import { type CargoTarget, readTargets, targetOf } from './cargo-targets.js';

const TAKES_VALUE =
  /^(-[pFjZ]|--(package|exclude|features|test|bin|example|bench|target|target-dir|profile|manifest-path|jobs|color|config|message-format))$/;
const SELECTS = /^(-p|--(package|workspace|all|exclude|lib|doc|all-targets|(bin|test|example)s?|bench(es)?))$/;
const TEST_ATTRIBUTE = '^[[:space:]]*#\\[([a-z_]+::)*(rs)?test';

export const cargoTest: Runner = {
  recognise([program, ...rest]) {
    const verb = rest.findIndex((word) => !/^[+-]/.test(word));
    return program === 'cargo' && rest[verb] === 'test' ? verb + 2 : 0;
  },

  async select(use, sources) {
    const { own, passed } = argumentsOf(use);
    const targets = await readTargets(sources);
    const withTests = new Set((await sources.search(TEST_ATTRIBUTE)).map(({ path }) => path));
    const isRun = packagesOf(use, targets);
    const runTarget = (path: string): CargoTarget[] => [targetOf(path, targets) ?? []].flat().filter(isRun);
    const options = wordsOf(without(own, SELECTS));
    return {
      isTestFile: (path) =>
        runTarget(path).some((target) => withTests.has(path) || (target.kind === 'test' && target.path === path)),
      alsoTakes: (path) => runTarget(path).length > 0,
      argsFor: (files) =>
        [...groupBy(new Set(files.flatMap(runTarget)), (target) => target.package)].map(([name, own]) => [
          ...options,
          ...(own[0]?.folder === use.cwd ? [] : ['-p', quoteWord(name)]),
          ...own.flatMap((target) => (target.kind === 'lib' ? '--lib' : [`--${target.kind}`, quoteWord(target.name)])),
          ...passed,
        ]),
    };
  },

  async report(use, { uses, bail }, sources) {
    const all = (await readTargets(sources)).sort((a, b) =>
      a.package < b.package ? -1 : Number(a.package > b.package),
    );
    const expected = uses.flatMap((each) => all.filter(packagesOf(each, all)).filter(kindsOf(each)));
    return {
      flags: bail || valuesOf(argumentsOf(use).own, /^--no-fail-fast$/).length > 0 ? [] : ['--no-fail-fast'],
      reader: cargoOutputReader({ expected, all }, sources),
    };
  },
};

/** In a package's folder, Cargo tests that package alone unless it is told otherwise. */
function packagesOf(use: Use, targets: readonly CargoTarget[]): (target: CargoTarget) => boolean {
  const { own } = argumentsOf(use);
  const [chosen, excluded] = [valuesOf(own, /^(-p|--package)$/), valuesOf(own, /^--exclude$/)];
  const isWide = valuesOf(own, /^--(workspace|all)$/).length > 0 || !targets.some(({ folder }) => folder === use.cwd);
  return ({ package: name, folder }) =>
    chosen.length > 0
      ? chosen.includes(name)
      : !excluded.includes(name) && (isWide ? isUnder(folder, use.cwd) : folder === use.cwd);
}

function kindsOf(use: Use): (target: CargoTarget) => boolean {
  const named = argumentsOf(use).own.filter(({ option }) => /^--(lib|bin|test)$/.test(option ?? ''));
  return ({ kind, name }) =>
    named.length === 0 ||
    named.some(({ option, value }) => option === `--${kind}` && (kind === 'lib' || value === name));
}

/** What follows `--` is for the test programs. */
function argumentsOf({ args }: Use): { own: Argument[]; passed: string[] } {
  const dashes = args.findIndex(({ text }) => text === '--');
  const end = dashes < 0 ? args.length : dashes;
  return { own: readArguments(args.slice(0, end), TAKES_VALUE), passed: rawOf(args.slice(end)) };
}
