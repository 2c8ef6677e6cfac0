import { type Rule, lensOfRule, patternProblem, teamRule } from '../probes/index.js';
import { listSome } from '../system/index.js';
import { NO_LENS, configSchema } from './config-schema.js';
import type { Config, KnownLens, Waiver } from './config.js';
import { mergeConfigs } from './extends/merge-configs.js';
import type { LensFile } from './extends/read-layers.js';
import { parseLens } from './parse-lens.js';
import { patternsIn, teamRulesIn } from './patterns-schema.js';
import { type Checked, type Problem, describeProblem, refused } from './source.js';
import { type YamlDocument, checkYaml } from './yaml/parse-yaml.js';

interface ConfigFile {
  file: string;
  document: YamlDocument;
}

export interface SettingsSources {
  /** The extended ones, then the repository's own. Later ones win. */
  configs: readonly ConfigFile[];
  /** In the same order. */
  lenses: readonly LensFile[];
  /** Those met in reading the configs. */
  problems: readonly Problem[];
  /** Whether the last config came from `--config`. */
  standIn: boolean;
}

interface ParsedSettings extends Checked<Config> {
  lenses: KnownLens[];
  notices: string[];
}

const MOST_ENDED_SHOWN = 5;

/** Checks the configs and the lenses together, so that one run reports every problem. `today` is YYYY-MM-DD. */
export async function parseSettings(
  sources: SettingsSources,
  shipped: readonly KnownLens[],
  probes: readonly Rule[],
  today: string,
): Promise<ParsedSettings> {
  const lenses = new Map(shipped.map((lens) => [lens.name, lens]));
  const broken = sources.lenses.flatMap(({ name, source }) => {
    const { value, problems } = source.value
      ? parseLens(source.value, [...lenses.values()], name)
      : { ...source, value: null };
    if (value) lenses.set(name, value);
    return problems.map((problem) => ({ name, problem }));
  });

  // A broken lens keeps its name, so that a config that names it is not blamed too.
  const unusable = [...new Set(broken.filter(({ problem }) => problem.file.includes('.md')).map(({ name }) => name))]
    .filter((name) => !lenses.has(name))
    .map((name) => ({ name, description: '', brief: '', teamBrief: '', covers: '', byDefault: true }));
  const config = await parseConfigs(sources, [...lenses.values(), ...unusable], probes, today);

  // This is how the change that mends a lens file is reviewed: with a `--config` that leaves the lens out.
  const leftOut = broken.filter(({ name }) => sources.standIn && config.value?.lenses.includes(name) === false);
  const problems = [...config.problems, ...broken.flatMap((each) => (leftOut.includes(each) ? [] : each.problem))];
  return {
    value: problems.length > 0 ? null : config.value,
    problems,
    lenses: [...lenses.values()],
    notices: [...leftOut.map(({ problem }) => `Not used: ${describeProblem(problem)}`), ...(config.notices ?? [])],
  };
}

/** Each file is checked by itself, so that a mistake is shown where it is. */
async function parseConfigs(
  { configs, problems: unread }: SettingsSources,
  lenses: readonly KnownLens[],
  probes: readonly Rule[],
  today: string,
): Promise<Checked<Config> & { notices?: string[] }> {
  const written = configs.map(({ document }) => document.data);
  const schema = configSchema(lenses, [...probes, ...teamRulesIn(written)]);
  const checked = configs.map(({ document }) => checkYaml(document, schema));
  const badPatterns = await Promise.all(configs.map(({ document }) => patternProblems(document)));
  const problems = [...unread, ...checked.flatMap((each) => each.problems), ...badPatterns.flat()];
  if (problems.length > 0) return { value: null, problems };

  const config = schema.parse(mergeConfigs(written));
  if (config.lenses.length === 0) {
    const message = `${NO_LENS} Every lens has "default: false", so name some under "lenses:".`;
    return refused(configs.at(-1)?.file ?? '', null, message);
  }
  const hasEnded = ({ until = today }: Waiver): boolean => until < today;
  const ended = configs.flatMap(({ document }, i) =>
    (checked[i]?.value?.waivers ?? []).flatMap((waiver, at) =>
      hasEnded(waiver) ? endedNotice(waiver, document, at) : [],
    ),
  );
  const more = ended.length - MOST_ENDED_SHOWN;
  return {
    value: { ...config, waivers: config.waivers.filter((waiver) => !hasEnded(waiver)) },
    problems,
    notices: [
      ...ended.slice(0, MOST_ENDED_SHOWN),
      ...(more > 0 ? [`Further waivers that have ended: ${more}.`] : []),
      ...idlePatternNotices(config),
    ],
  };
}

async function patternProblems({ data, problemAt }: YamlDocument): Promise<Problem[]> {
  const problems = patternsIn(data).map(async (pattern, i) => {
    const message = pattern && (await patternProblem(pattern));
    return message ? [problemAt(['patterns', i, pattern.match === undefined ? 'query' : 'match'], message)] : [];
  });
  return (await Promise.all(problems)).flat();
}

function endedNotice({ id, rule, paths, until }: Waiver, document: YamlDocument, at: number): string {
  const { file, line } = document.problemAt(['waivers', at], '');
  const where = paths ? ` in ${listSome(paths.map((glob) => `\`${glob}\``))}` : '';
  return (
    `The waiver for \`${id ?? rule}\`${where} ended on ${until}, and no longer applies. ` +
    `Remove it from \`${file}:${line}\`, or give it a later \`until\`.`
  );
}

function idlePatternNotices({ patterns, rules, lenses }: Config): string[] {
  const idle = patterns
    .map(({ name }) => teamRule(name))
    .filter((rule) => rules.has(rule) && !lenses.includes(lensOfRule(rule)));
  if (idle.length === 0) return [];
  return [`Not checked: ${listSome(idle)}. Patterns run in the structure lens, so add it to \`lenses\`.`];
}
