import { folderOf, foldersUp, groupBy, join, nameOf } from '../../../system/index.js';
import { type Argument, isUnder, readArguments, relativeTo, valuesOf, without, wordsOf } from '../arguments.js';
import type { Runner, Sources, Use } from '../runner.js';
import { quoteWord } from '../shell-words.js';
import { type GoLayout, goEventReader } from './go-events.js';

const TAKES_VALUE =
  /^--?(run|skip|bench|benchtime|count|cpu|parallel|p|timeout|tags|shuffle|vet|exec|o|mod|modfile|overlay|\w+flags|covermode|coverpkg|\w+profile|outputdir|fuzz\w*|list|trace)$/;

export const goTest: Runner = {
  // `-C` has to be the first flag, so none can be added before it.
  recognise: ([program, verb, flag = '']) => (program === 'go' && verb === 'test' && !/^-C\b/.test(flag) ? 2 : 0),

  async select(use, { paths }) {
    const { own, passed } = argumentsOf(use);
    const patterns = own.flatMap(({ option, value }) => (option === null ? value : []));
    const moduleOf = (folder: string): string | undefined =>
      foldersUp(join(folder, 'go.mod')).find((each) => paths.has(join(each, 'go.mod')));
    const matches = (folder: string, pattern: string): boolean => {
      const start = pattern.startsWith('.') ? join(use.cwd, pattern.replace(/\/\.\.\.$/, '')) : use.cwd;
      const isDeep = pattern.endsWith('...') || !pattern.startsWith('.');
      return isDeep ? isUnder(folder, start) && moduleOf(folder) === moduleOf(start) : folder === start;
    };
    const isTestFile = (path: string): boolean =>
      path.endsWith('_test.go') &&
      !/(^|\/)(testdata\/|vendor\/|[_.])/.test(path) &&
      (patterns.length > 0 ? patterns : ['.']).some((pattern) => matches(folderOf(path), pattern));
    const options = wordsOf(without(own, /^--?cover/).filter(({ option }) => option !== null));
    return {
      isTestFile,
      alsoTakes: (path) => [...paths].some((each) => folderOf(each) === path && isTestFile(each)),
      argsFor(files) {
        const folders = new Set(
          files.map((path) => relativeTo(use, path.endsWith('_test.go') ? folderOf(path) : path)),
        );
        return [
          [...options, ...[...folders].map((folder) => quoteWord(folder === '' ? '.' : `./${folder}`)), ...passed],
        ];
      },
    };
  },

  async report(use, { again, bail }, sources) {
    const isVerbose = valuesOf(argumentsOf(use).own, /^--?(v|json)$/).length > 0;
    return {
      flags: ['-json', ...(again ? ['-count=1'] : []), ...(bail ? ['-failfast'] : [])],
      reader: goEventReader(await readLayout(sources), isVerbose),
    };
  },
};

/** What follows `-args` is for the test program. */
function argumentsOf({ args }: Use): { own: Argument[]; passed: string[] } {
  const all = readArguments(args, TAKES_VALUE);
  const end = all.findIndex(({ option }) => option === '-args');
  return end < 0 ? { own: all, passed: [] } : { own: all.slice(0, end), passed: wordsOf(all.slice(end)) };
}

async function readLayout(sources: Sources): Promise<GoLayout> {
  const found = await sources.search('^(func (Test|Example|Fuzz)[^( ]*|module[[:space:]]+[^[:space:]]+)');
  const nameIn = (text: string): string => text.replace(/^\w+\s+|"/g, '');
  const modules = found
    .filter(({ path }) => nameOf(path) === 'go.mod')
    .map(({ path, text }) => ({ name: nameIn(text), folder: folderOf(path) }))
    .sort((a, b) => b.name.length - a.name.length);
  const tests = groupBy(
    found.filter(({ path, text }) => path.endsWith('_test.go') && text !== 'func TestMain'),
    ({ path }) => folderOf(path),
  );
  return (importPath, test) => {
    const module = modules.find(({ name }) => isUnder(importPath, name));
    if (!module) return null;
    const folder = join(module.folder, importPath.slice(module.name.length + 1));
    const wanted = `func ${test?.split('/', 1).join('')}`;
    return tests.get(folder)?.find(({ text }) => test === null || text === wanted)?.path ?? folder;
  };
}
