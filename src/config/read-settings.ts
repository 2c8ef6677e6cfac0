import type { Repository, Tree } from '../git/index.js';
import type { Origin } from './extends/fetch-origin.js';
import { type Layer, type LensFile, readLayers } from './extends/read-layers.js';
import { CONFIG_FILE, type SettingsFiles, lensNameOf } from './find-files.js';
import type { SettingsSources } from './parse-settings.js';
import { readSources, readStandIn } from './read-sources.js';
import { type Checked, type Source, refused } from './source.js';
import { readYaml } from './yaml/parse-yaml.js';

/** Absolute paths on disk. Each takes the place of the base's file of that kind and name. */
export interface StandIns {
  configFile?: string;
  lensFiles?: readonly string[];
}

/** Reads the config, all that it extends, and the lens files. Nothing is checked against a schema yet. */
export async function readSettings(
  base: Origin,
  tree: Tree,
  files: SettingsFiles,
  { configFile, lensFiles = [] }: StandIns,
): Promise<SettingsSources & { layers: Layer[] }> {
  const standIn = configFile !== undefined;
  const tried = new Map(lensFiles.map((file) => [lensNameOf(file), file]));
  const kept = files.lenses.filter((file) => !tried.has(lensNameOf(file)));
  const [config, keptSources, triedLenses] = await Promise.all([
    standIn ? readStandIn(configFile) : readConfig(base.repo, tree, files.configs),
    readSources(base.repo, tree, kept),
    Promise.all([...tried].map(async ([name, file]) => ({ name, source: await readStandIn(file, 'lens') }))),
  ]);
  const own: LensFile[] = [
    ...keptSources.map((source, i) => ({ name: lensNameOf(kept[i] ?? ''), source })),
    ...triedLenses,
  ];

  const { value: document, problems } = config.value ? readYaml(config.value) : { ...config, value: null };
  if (!config.value || !document) return { configs: [], layers: [], lenses: own, problems, standIn };
  const { file } = config.value;
  const { layers, problems: unread } = await readLayers(base, { document, path: standIn ? null : file });
  return {
    // With a file missing, the lenses and patterns that it defines would be blamed on those that name them.
    configs: unread.length > 0 ? [] : [...layers, { file, document }],
    layers,
    lenses: [...layers.flatMap(({ lenses }) => lenses), ...own],
    problems: [...problems, ...unread],
    standIn,
  };
}

async function readConfig(repo: Repository, tree: Tree, files: readonly string[]): Promise<Checked<Source>> {
  const [first, second] = files;
  if (second !== undefined) return refused(second, null, `${first} is there too. Keep one of them.`);
  return (await readSources(repo, tree, files))[0] ?? { value: { file: CONFIG_FILE, text: '' }, problems: [] };
}
