import { LENS_FOLDER, type Lens, type Settings, lensNameOf } from '../config/index.js';
import { type Change, basePath } from '../git/index.js';
import {
  API_KEY_NAMES,
  type Assignment,
  KEYED_PROVIDERS,
  assignModels,
  parseModelSpec,
  requireSettings,
} from '../models/index.js';
import { lensOfRule } from '../probes/index.js';
import { type Environment, UserError, setting, unknownName } from '../system/index.js';
import { inReportOrder } from './verdict.js';
import { liesIn } from './waivers.js';

/** The part of a review's request that says who reviews. */
export interface LensRequest {
  env: Environment;
  /** By default, those of the config. One that ends in `.md` is the path of a lens file to try. */
  lenses?: string[];
  /** Each is `SPEC` or `LENS=SPEC`. */
  models: string[];
  /** Makes `auto` with no key an error. */
  requireModel: boolean;
  /** Keeps a lens that needs a model and has none, even on a laptop. It is then `error`. */
  keepsEveryLens?: boolean;
  /** Leaves such a lens out wherever this runs, and whatever the models are. */
  partial?: boolean;
}

export function isLensFile(named: string): boolean {
  return named.endsWith('.md');
}

export function chooseLenses({ config, lenses }: Settings, named: readonly string[] = config.lenses): Lens[] {
  if (named.length === 0) throw new UserError('No lens is named, and a gate that checks nothing cannot pass.');
  const names = new Set(named.map((each) => (isLensFile(each) ? lensNameOf(each) : each)));
  const chosen = [...names].map((name) => {
    const lens = lenses.get(name);
    if (lens) return lens;
    const trial = `To try a lens that is not merged yet, name its file: --lens ${LENS_FOLDER}/NAME.md.`;
    throw new UserError(`${unknownName('lens', name, [...lenses.keys()])} ${trial}`);
  });
  return inReportOrder(chosen);
}

/** The lens's `paths`, if the change has files and none of them matches. */
export function unmatchedPaths({ paths }: Lens, { files }: Change): string[] | undefined {
  const matches = files.some((file) => liesIn(file.path, paths) || liesIn(basePath(file), paths));
  return files.length === 0 || matches ? undefined : paths;
}

/** Whether this run of the whole gate may turn out not to be complete, as it may on a person's own machine with no key. */
export function mayLeaveOutLenses({
  env,
  lenses,
  models,
  requireModel,
  keepsEveryLens,
  partial,
}: LensRequest): boolean {
  if (partial && lenses === undefined) return true;
  const isCi = !/^(|0|false)$/i.test(setting(env, 'CI') ?? '');
  if (requireModel || keepsEveryLens || isCi || lenses !== undefined) return false;
  const forAll = models.findLast((flag) => !/^[^:=]*=/.test(flag)) ?? 'auto';
  return forAll === 'auto' && !KEYED_PROVIDERS.some(({ variable }) => setting(env, variable));
}

export interface LensModels extends Assignment {
  /** The lenses that need a model and are left out for want of one. */
  leftOut: string[];
  /** Whether every lens has the model that the config asks for. */
  isAsConfigured: boolean;
}

/** Chooses the models. A lens that the change does not concern gets none, and so needs no key. */
export function chooseModels(
  chosen: readonly Lens[],
  settings: Settings,
  change: Change,
  request: LensRequest,
): LensModels {
  const { env, models: flags, requireModel } = request;
  const { models, rules } = settings.config;
  const isLenient = mayLeaveOutLenses(request);
  const configured = Object.fromEntries(Object.entries(models).filter(([, spec]) => !isLenient || isUsable(spec, env)));
  const assign = (lenses: string[]): Assignment =>
    assignModels({
      lenses,
      flags,
      knownLenses: [...settings.lenses.keys()],
      configured: lenses.length > 0 ? configured : {},
      env,
      requireModel,
    });

  const needed = chosen.filter((lens) => !unmatchedPaths(lens, change)).map(({ name }) => name);
  const { byLens } = assign(needed);
  const withProbes = new Set([...rules.keys()].map(lensOfRule));
  const helpless = needed.filter((name) => byLens.get(name) === null && !withProbes.has(name));
  // With no lens left, nothing would be checked, and that must not pass.
  const leftOut = isLenient && change.files.length > 0 && helpless.length < chosen.length ? helpless : [];
  const assigned = assign(needed.filter((name) => !leftOut.includes(name)));
  const lacking = needed.filter(
    (name) => Object.hasOwn(models, name) && !Object.hasOwn(configured, name) && !assigned.byLens.get(name),
  );
  const isAsConfigured = leftOut.length === 0 && (lacking.length === 0 || assigned.notices.length === 0);
  const notices = isAsConfigured ? [] : [incompleteNotice(leftOut, lacking)];
  return { ...assigned, leftOut, isAsConfigured, notices: [...assigned.notices, ...notices] };
}

function isUsable(spec: string, env: Environment): boolean {
  try {
    requireSettings(parseModelSpec(spec), env);
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

function incompleteNotice(leftOut: readonly string[], lacking: readonly string[]): string {
  const what =
    leftOut.length > 0
      ? `Left out, for want of a model: ${leftOut.join(', ')}.`
      : `The config names a model for ${lacking.join(', ')}, and its key is not set here.`;
  return `${what} So this is not the whole gate, and it writes no status. For the whole gate, set ${API_KEY_NAMES}, or name a model with --model.`;
}
