import { findEngine, findOrigin } from '../../drive/index.js';
import { Git } from '../../git/index.js';
import { SET_A_TOKEN, findPulls, fullName, mayPush } from '../../github/index.js';
import { teamRule } from '../../probes/index.js';
import { chooseIsolation, chooseProveCommands } from '../../sandbox/index.js';
import { UserError, listSome } from '../../system/index.js';
import { checkModels } from './check-models.js';
import { checkOwners, checkWorkflow } from './check-workflows.js';
import { Caveat, type Setup, given } from './setup.js';

export interface Check {
  name: string;
  /** A review cannot run without it. The others are for some features only. */
  essential: boolean;
  /** Said before what is wrong, where most users can do without. */
  onlyFor?: string;
  /** Says what it found. What is wrong is a `UserError`, with the cure. */
  run(setup: Setup): Promise<string>;
}

export const CHECKS: readonly Check[] = [
  { name: 'git', essential: true, run: gitVersion },
  { name: 'history', essential: false, run: history },
  { name: 'config', essential: true, run: config },
  { name: 'models', essential: true, run: checkModels },
  { name: 'github', essential: false, run: github },
  { name: 'workflow', essential: false, run: checkWorkflow },
  { name: 'owners', essential: false, run: checkOwners },
  {
    name: 'sandbox',
    essential: false,
    onlyFor: "Only --prove and drive's agents need this.",
    run: async ({ env, signal }) => (await chooseIsolation('bubblewrap', env, signal)).kind,
  },
  { name: 'prove', essential: false, onlyFor: 'Only --prove needs this.', run: prove },
  {
    name: 'containers',
    essential: false,
    onlyFor: "Only drive's container actions need this.",
    run: async ({ env, signal }) => (await findEngine(env, signal)).name,
  },
];

async function gitVersion({ env, signal }: Setup): Promise<string> {
  const said = await new Git('/', env, signal).text(['--version']);
  const [, major = 0, minor = 0] = (/(\d+)\.(\d+)/.exec(said) ?? []).map(Number);
  const isBefore = (wanted: number): boolean => major < 2 || (major === 2 && minor < wanted);
  if (isBefore(32)) throw new UserError(`${said} is too old. Install git 2.32 or later.`);
  return isBefore(38) ? `${said}; drive needs 2.38 to merge parallel steps` : said;
}

async function history({ clone }: Setup): Promise<string> {
  const { shallow, origin } = await given(clone());
  if (!shallow) return 'whole';
  const now = origin ? 'so each review fetches its history' : 'and has no remote, so the history lens will be an error';
  const cure = origin ? 'Run' : 'Add the remote, and run';
  throw new UserError(`The clone is shallow, ${now}. ${cure} \`git fetch --unshallow\`.`);
}

async function config({ settings }: Setup): Promise<string> {
  const { config: read, notices, extended } = await settings();
  if (notices.length > 0) throw new Caveat(notices.join('\n'));
  const patterns = read.patterns.map(({ name }) => teamRule(name)).filter((rule) => read.rules.has(rule));
  return [
    `lenses: ${read.lenses.join(', ')}`,
    ...extended.map(({ file }) => `extends ${file}`),
    patterns.length > 0 && `patterns: ${listSome(patterns)}`,
    !read.enforce && 'a trial (`enforce: false`): do not require the status "review-swarm" yet',
  ]
    .filter(Boolean)
    .join('\n');
}

async function prove({ commits, settings }: Setup): Promise<string> {
  const [{ repo, work }, read] = await given(Promise.all([commits(), settings()]));
  const { installs, test } = await chooseProveCommands(repo, work, read.config);
  if (test === null) throw new UserError('No test command was found. Set `prove.test` in the config.');
  const shown = (command: string): string => `\`${command.trim().replace(/\s*\n\s*/g, ' ⏎ ')}\``;
  const install = installs.length > 0 ? `install with ${installs.map(shown).join(', ')}` : 'install nothing';
  return `--prove would ${install}, and run ${shown(test)}`;
}

async function github({ clone, env, signal }: Setup): Promise<string> {
  const origin = await findOrigin({ clone: await given(clone()), env, signal });
  if (origin === null)
    throw new UserError('There is no remote, so --pr needs a URL or --repo. Run `git remote add origin URL`.');
  const hosted = origin.github;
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
  // No branch has this name, so the answer is short. A token that may not read pull requests is refused.
  await findPulls(hosted, { repository: name, branch: 'HEAD', sha: '' });
  if (push === false)
    throw new UserError(
      `The token cannot write to ${name}, so --post can set no status and drive can deliver nothing. Use an account that can, and give a classic token the scope \`repo\`.`,
    );
  const known = `the token reads the pull requests of ${name}${push ? ', and its account can write there' : ''}`;
  return `${known}. GitHub does not tell a fine-grained or app token's permissions: --post takes \`pull-requests: write\` and \`statuses: write\``;
}
