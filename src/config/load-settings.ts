import type { Repository } from '../git/open-repository.js';
import { type Tree, readTree } from '../git/read-tree.js';
import { allProbes } from '../probes/all-probes.js';
import type { Probe } from '../probes/probe.js';
import { UserError } from '../system/errors.js';
import type { Config, KnownLens, Settings } from './config.js';
import { defaultConfig } from './default-config.js';
import { explainProblems } from './explain-problems.js';
import { FOLDER, findFiles } from './find-files.js';
import { readSources, readStandIn } from './read-sources.js';
import { readShippedLenses } from './shipped-lenses.js';
import { type Checked, type Source, refused } from './source.js';

export interface SettingsRequest {
  repo: Repository;
  /** The commit whose config and lenses judge the change. */
  baseTip: string;
  /** Nothing is taken from it. It only tells whether the change may mend a broken base. */
  head: string;
  /** An absolute path on disk. It stands in for the base's config. */
  configFile?: string;
  probes?: readonly Probe[];
}

/** The config and lenses that judge a change. Throws one `UserError` that lists all that is wrong with them. */
export async function loadSettings(request: SettingsRequest): Promise<Settings> {
  const { repo, baseTip, head, configFile, probes = allProbes } = request;
  const standIn = configFile !== undefined;
  const [tree, shipped] = await Promise.all([readTree(repo, baseTip), readShippedLenses()]);
  const files = findFiles(tree.keys());
  const settings = (config: Config, lenses: readonly KnownLens[], notices: string[] = []): Settings => ({
    config,
    lenses: new Map(lenses.map(({ name, description, brief }) => [name, { name, description, brief }])),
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
