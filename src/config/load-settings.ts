import { type Repository, type Tree, readTree } from '../git/index.js';
import { type Rule, allRules } from '../probes/index.js';
import { UserError, folderOf, join, matchGlobs } from '../system/index.js';
import { type KnownLens, type Settings, defaultConfig } from './config.js';
import { explainProblems } from './explain-problems.js';
import type { Layer } from './extends/read-layers.js';
import { FOLDER, findFiles } from './find-files.js';
import type { StandIns } from './read-settings.js';
import { readShippedLenses } from './shipped-lenses.js';

interface SettingsRequest extends StandIns {
  repo: Repository;
  /** The commit whose config and lenses judge the change. */
  baseTip: string;
  /** Nothing is taken from it. It only tells whether the change may mend a broken base. */
  head: string;
  probes?: readonly Rule[];
}

/** The config and lenses that judge a change. Throws one `UserError` that lists all that is wrong with them. */
export async function loadSettings(request: SettingsRequest): Promise<Settings> {
  const { repo, baseTip, head, configFile, lensFiles = [], probes = allRules } = request;
  const fromBase = configFile === undefined && lensFiles.length === 0;
  const [tree, lenses] = await Promise.all([readTree(repo, baseTip), readShippedLenses()]);
  const files = findFiles(tree.keys());
  const shipped = { config: defaultConfig(lenses, probes), lenses };
  if (fromBase && files.configs.length + files.lenses.length === 0) {
    const config = defaultConfig(lenses, probes);
    return { config, lenses: byName(lenses), shipped, fromBase, extended: [], ownFiles: [], notices: files.notices };
  }

  const [{ readSettings }, { parseSettings }] = await Promise.all([
    import('./read-settings.js'),
    import('./parse-settings.js'),
  ]);
  const sources = await readSettings({ repo, commit: baseTip, from: null, isSelf: true }, tree, files, request);
  const parsed = await parseSettings(sources, lenses, probes, new Date().toISOString().slice(0, 10));
  const ownFiles = sources.layers.filter(({ origin }) => origin.isSelf).flatMap(patternsOf);
  const isExtended = matchGlobs(ownFiles);
  if (parsed.value) {
    const extended = sources.layers.map(({ file, origin, lenses: beside }) => ({
      file: origin.from ? file : `./${file}`,
      commit: origin.commit,
      lenses: beside.map(({ name }) => name),
    }));
    const { notices: unread } =
      extended.length > 0 ? findFiles([...tree.keys()].filter((path) => !isExtended(path))) : files;
    const notices = [...unread, ...parsed.notices];
    return { config: parsed.value, lenses: byName(parsed.lenses), shipped, fromBase, extended, ownFiles, notices };
  }

  const headTree = await readTree(repo, head);
  const versionIn = (from: Tree): string =>
    JSON.stringify([...from].filter(([path]) => path.split('/', 1)[0] === FOLDER || isExtended(path)));
  throw new UserError(
    explainProblems(parsed.problems, {
      baseTip,
      isInBase: (file) => file !== configFile && (tree.has(file) || file.startsWith(FOLDER)),
      touched: versionIn(tree) !== versionIn(headTree),
      headConfig: findFiles(headTree.keys()).configs[0],
    }),
  );
}

function byName(lenses: readonly KnownLens[]): Settings['lenses'] {
  return new Map(lenses.map(({ byDefault: _byDefault, ...lens }) => [lens.name, lens]));
}

/** Path patterns for an extended file and the lens files beside it. */
function patternsOf({ path }: Layer): string[] {
  const literal = path.replace(/[^\w\s./\u0080-\uFFFF-]/g, '\\$&');
  return [literal, join(folderOf(literal), 'lenses/*.md')];
}
