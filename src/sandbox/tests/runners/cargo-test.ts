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
    const chosen = valuesOf(own, /^(-p|--package)$/);
    const excluded = valuesOf(own, /^--exclude$/);
    // In a package's folder, Cargo tests that package alone.
    const isWide = valuesOf(own, /^--(workspace|all)$/).length > 0 || !targets.some(({ folder }) => folder === use.cwd);
    const isRun = ({ package: name, folder }: CargoTarget): boolean =>
      chosen.length > 0
        ? chosen.includes(name)
        : !excluded.includes(name) && (isWide ? isUnder(folder, use.cwd) : folder === use.cwd);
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

  async report(use, { bail }, sources) {
    const { own } = argumentsOf(use);
    const chosen = valuesOf(own, /^(-p|--package)$/);
    const isLikely = (target: CargoTarget): number =>
      Number(chosen.length > 0 ? chosen.includes(target.package) : target.folder === use.cwd);
    const targets = (await readTargets(sources)).sort((a, b) => isLikely(b) - isLikely(a));
    return {
      flags: bail || valuesOf(own, /^--no-fail-fast$/).length > 0 ? [] : ['--no-fail-fast'],
      reader: cargoOutputReader(targets, use.cwd, sources),
    };
  },
};

/** What follows `--` is for the test programs. */
function argumentsOf({ args }: Use): { own: Argument[]; passed: string[] } {
  const dashes = args.findIndex(({ text }) => text === '--');
  const end = dashes < 0 ? args.length : dashes;
  return { own: readArguments(args.slice(0, end), TAKES_VALUE), passed: rawOf(args.slice(end)) };
}
