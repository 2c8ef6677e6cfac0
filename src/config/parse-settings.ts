import type { Rule } from '../probes/index.js';
import { NO_LENS, configSchema } from './config-schema.js';
import type { Config, KnownLens } from './config.js';
import { CONFIG_FILE } from './find-files.js';
import { lensNameOf, parseLens } from './parse-lens.js';
import { type Checked, type Problem, type Source, describeProblem, refused } from './source.js';
import { parseYaml } from './yaml/parse-yaml.js';

interface SettingsSources {
  config: Checked<Source> | undefined;
  /** Whether `config` came from `--config`. */
  standIn: boolean;
  lenses: readonly Checked<Source>[];
}

interface ParsedSettings extends Checked<Config> {
  lenses: KnownLens[];
  notices: string[];
}

/** Checks the config and the repository's lenses together, so that one run reports every problem. */
export function parseSettings(
  sources: SettingsSources,
  shipped: readonly KnownLens[],
  probes: readonly Rule[],
): ParsedSettings {
  const own = sources.lenses.map(({ value, problems }) => (value ? parseLens(value, shipped) : { value, problems }));
  const lenses = new Map(shipped.map((lens) => [lens.name, lens]));
  for (const { value } of own) if (value) lenses.set(value.name, value);

  // A broken lens keeps its name, so that a config that names it is not blamed too.
  const broken = own.flatMap(({ problems }) => problems);
  const brokenNames = new Set(broken.filter(({ file }) => file.endsWith('.md')).map(({ file }) => lensNameOf(file)));
  const unusable = [...brokenNames]
    .filter((name) => !lenses.has(name))
    .map((name) => ({ name, description: '', brief: '', teamBrief: '', covers: '', byDefault: true }));
  const config = parseConfig(sources.config, [...lenses.values(), ...unusable], probes);

  // This is how the change that mends a lens file is reviewed: with a `--config` that leaves the lens out.
  const leftOut = ({ file }: Problem): boolean =>
    sources.standIn && config.value?.lenses.includes(lensNameOf(file)) === false;
  const problems = [...config.problems, ...broken.filter((problem) => !leftOut(problem))];
  return {
    value: problems.length > 0 ? null : config.value,
    problems,
    lenses: [...lenses.values()],
    notices: broken.filter(leftOut).map((problem) => `Not used: ${describeProblem(problem)}`),
  };
}

function parseConfig(
  read: SettingsSources['config'],
  lenses: readonly KnownLens[],
  probes: readonly Rule[],
): Checked<Config> {
  if (read?.value === null) return { value: null, problems: read.problems };
  const source = read?.value ?? { file: CONFIG_FILE, text: '' };
  const config = parseYaml(source, configSchema(lenses, probes));
  if (config.value?.lenses.length !== 0) return config;
  return refused(source.file, null, `${NO_LENS} Every lens has "default: false", so name some under "lenses:".`);
}
