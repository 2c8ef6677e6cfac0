import { type Repository, type Tree, readTree } from '../git/index.js';
import { type Rule, allRules } from '../probes/index.js';
import { UserError, plural, shortSha } from '../system/index.js';
import { type Config, type KnownLens, type Settings, defaultConfig } from './config.js';
import { FOLDER, findFiles } from './find-files.js';
import { readSources, readStandIn } from './read-sources.js';
import { readShippedLenses } from './shipped-lenses.js';
import { type Checked, type Problem, type Source, describeProblem, refused } from './source.js';

interface SettingsRequest {
  repo: Repository;
  /** The commit whose config and lenses judge the change. */
  baseTip: string;
  /** Nothing is taken from it. It only tells whether the change may mend a broken base. */
  head: string;
  /** An absolute path on disk. It stands in for the base's config. */
  configFile?: string;
  probes?: readonly Rule[];
}

/** The config and lenses that judge a change. Throws one `UserError` that lists all that is wrong with them. */
export async function loadSettings(request: SettingsRequest): Promise<Settings> {
  const { repo, baseTip, head, configFile, probes = allRules } = request;
  const standIn = configFile !== undefined;
  const [tree, shipped] = await Promise.all([readTree(repo, baseTip), readShippedLenses()]);
  const files = findFiles(tree.keys());
  const settings = (config: Config, lenses: readonly KnownLens[], notices: string[] = []): Settings => ({
    config,
    lenses: new Map(lenses.map(({ byDefault: _byDefault, ...lens }) => [lens.name, lens])),
    shipped: { config: defaultConfig(shipped, probes), lenses: shipped },
    fromBase: !standIn,
    notices: [...files.notices, ...notices],
  });
  if (!standIn && files.configs.length + files.lenses.length === 0)
    return settings(defaultConfig(shipped, probes), shipped);

  const [{ parseSettings }, config, lenses] = await Promise.all([
    import('./parse-settings.js'),
    standIn ? readStandIn(configFile) : readConfig(repo, tree, files.configs),
    readSources(repo, tree, files.lenses),
  ]);
  const parsed = parseSettings({ config, standIn, lenses }, shipped, probes);
  if (parsed.value) return settings(parsed.value, parsed.lenses, parsed.notices);

  const headTree = await readTree(repo, head);
  const versionIn = (from: Tree): string =>
    JSON.stringify([...from].filter(([path]) => path.split('/', 1)[0] === FOLDER));
  const touched = versionIn(tree) !== versionIn(headTree);
  const headConfig = findFiles(headTree.keys()).configs[0];
  throw new UserError(explainProblems(parsed.problems, { baseTip, configFile, touched, headConfig }));
}

async function readConfig(
  repo: Repository,
  tree: Tree,
  files: readonly string[],
): Promise<Checked<Source> | undefined> {
  const [first, second] = files;
  if (second !== undefined) return refused(second, null, `${first} is there too. Keep one of them.`);
  return (await readSources(repo, tree, files))[0];
}

const MOST_SHOWN = 50;

interface SettingsOrigin {
  baseTip: string;
  /** The file that `--config` named. */
  configFile: string | undefined;
  /** Whether the head's settings differ from the base's. */
  touched: boolean;
  /** The config's path at the head. */
  headConfig: string | undefined;
}

/** One message for all that is wrong with the config and the lenses, and the way out. */
function explainProblems(problems: readonly Problem[], situation: SettingsOrigin): string {
  const files = [...new Set(problems.map(({ file }) => file))];
  const sorted = problems.toSorted(
    (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0),
  );
  const lines = sorted.slice(0, MOST_SHOWN).map((problem) => `  ${describeProblem(problem)}`);
  if (problems.length > MOST_SHOWN) lines.push(`  and ${problems.length - MOST_SHOWN} more`);
  const inBase = files.filter((file) => file !== situation.configFile);
  const heading = `The review's settings have ${plural(problems.length, 'problem')}:`;
  return [heading, ...lines, ...(inBase.length > 0 ? wayOut(inBase, situation) : [])].join('\n');
}

function wayOut(files: readonly string[], { baseTip, touched, headConfig }: SettingsOrigin): string[] {
  const origin = `Settings are read from the base (${shortSha(baseTip)}), so that a change never judges itself.`;
  if (!touched) return [`${origin} Mend them on the base branch.`];
  const onlyConfig = files.every((file) => /\.ya?ml$/.test(file));
  return [
    `${origin} The version in this change counts only once it is merged. If it mends them:`,
    onlyConfig
      ? `  - locally, pass ${headConfig ? `the mended file: --config ${headConfig}` : '--config with an empty file'}`
      : '  - locally, pass --config with a file whose "lenses:" list leaves out the broken lens',
    '  - on the pull request, an administrator merges it past the required review-swarm status',
  ];
}
