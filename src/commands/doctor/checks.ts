import type { Settings } from '../../config/config.js';
import { findEngine } from '../../drive/actions/container/find-engine.js';
import { findOrigin } from '../../drive/deliver/find-origin.js';
import { chooseIsolation } from '../../drive/sandbox/choose-isolation.js';
import type { Clone } from '../../git/find-clone.js';
import { Git } from '../../git/git.js';
import { fullName } from '../../github/address.js';
import { SET_A_TOKEN } from '../../github/explain-failure.js';
import { mayPush } from '../../github/may-push.js';
import { assignModels, modelName } from '../../models/assign-models.js';
import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';

export interface Patient {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  clone: () => Promise<Clone>;
  settings: () => Promise<Settings>;
}

export interface Check {
  name: string;
  /** A review cannot run without it. The others are for some features only. */
  essential: boolean;
  /** Says what it found. What is wrong is a `UserError`, with the cure. */
  run(patient: Patient): Promise<string>;
}

export const CHECKS: readonly Check[] = [
  { name: 'git', essential: true, run: gitVersion },
  { name: 'history', essential: false, run: history },
  { name: 'config', essential: true, run: config },
  { name: 'models', essential: false, run: models },
  { name: 'github', essential: false, run: github },
  {
    name: 'sandbox',
    essential: false,
    run: async ({ env, signal }) => (await chooseIsolation('bubblewrap', env, signal)).kind,
  },
  { name: 'containers', essential: false, run: async ({ env, signal }) => (await findEngine(env, signal)).name },
];

async function gitVersion({ cwd, env, signal }: Patient): Promise<string> {
  const said = await new Git(cwd, env, signal).text(['--version']);
  const [, major = 0, minor = 0] = (/(\d+)\.(\d+)/.exec(said) ?? []).map(Number);
  const isBefore = (wanted: number): boolean => major < 2 || (major === 2 && minor < wanted);
  if (isBefore(32)) throw new UserError(`${said} is too old. Install git 2.32 or later.`);
  return isBefore(38) ? `${said}; drive needs 2.38 to merge parallel steps` : said;
}

async function history({ clone }: Patient): Promise<string> {
  const { shallow, origin } = await clone();
  if (!shallow) return 'whole';
  const now = origin ? 'so each review fetches its history' : 'and has no remote, so the history lens will be an error';
  throw new UserError(`The clone is shallow, ${now}. Run \`git fetch --unshallow\`.`);
}

async function config({ settings }: Patient): Promise<string> {
  const {
    config: { lenses },
    notices,
  } = await settings();
  return [`lenses: ${lenses.join(', ')}`, ...notices].join('. ');
}

async function models({ settings, env }: Patient): Promise<string> {
  const read = await settings().catch(() =>
    Promise.reject(new UserError('Not checked, because the config could not be read.')),
  );
  const { lenses, models: configured } = read.config;
  const { byLens, notices } = assignModels({
    lenses,
    flags: [],
    knownLenses: [...read.lenses.keys()],
    configured,
    env,
    requireModel: false,
  });
  if (notices.length > 0)
    throw new UserError('No key is set, so only the probes run. Set ANTHROPIC_API_KEY or OPENAI_API_KEY.');
  const names = [...byLens.values()].map((spec) => (spec ? modelName(spec) : 'none'));
  return `${[...new Set(names)].join(', ')} (no request was sent)`;
}

async function github({ clone, env, signal }: Patient): Promise<string> {
  const hosted = (await findOrigin({ clone: await clone(), env, signal }))?.github;
  if (!hosted)
    throw new UserError(
      'origin is not on GitHub, so --pr reads no description and --post cannot work. For GitHub Enterprise, set GITHUB_API_URL.',
    );
  if (!hosted.token)
    throw new UserError(
      `There is no token, so only public pull requests can be read, and nothing posted: ${SET_A_TOKEN}.`,
    );
  const name = fullName(hosted.repo);
  const push = await mayPush(hosted);
  if (push === false)
    throw new UserError(
      `The token's account cannot write to ${name}, so it can set no status and deliver nothing. Use one that can.`,
    );
  return push
    ? `the token's account can write to ${name}`
    : `the token can read ${name}; GitHub does not say what else`;
}
