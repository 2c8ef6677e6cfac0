import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile, readdir, realpath } from 'node:fs/promises';
import { isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { FILE_HEADERS_ONLY, createTwoFilesPatch } from 'diff';
import pLimit from 'p-limit';
import { CONFIG_FILE, CONFIG_FILES, LENS_FOLDER } from '../../config/index.js';
import {
  SET_A_TOKEN,
  connect,
  findToken,
  fullName,
  listRecentPulls,
  parseRepoName,
  repoOfRemote,
} from '../../github/index.js';
import { readDismissedFindings } from '../../publish/index.js';
import { plainLine } from '../../report/index.js';
import { allowedDismissals, isWaivedBy } from '../../review/index.js';
import { UserError, createRedactor, plural } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { type StandIns, readSetup } from '../doctor/setup.js';
import { createProgressBar } from '../progress/progress-bar.js';
import { type Lessons, drawLessons } from './draw-lessons.js';
import { withDismissed, withWaivers } from './edit-settings.js';

export interface LearnFlags {
  last: number;
  repo?: string[];
  config?: string;
}

const PULLS_AT_ONCE = 4;

/** `review-swarm learn`. It prints a patch, and changes nothing. */
export async function learn(flags: LearnFlags, invocation: Invocation): Promise<number> {
  const { env, signal, stdout, stderr } = invocation;
  const say = (text: string): unknown => stderr.write(`${plainLine(text)}\n`);
  const setup = readSetup(invocation);
  const { workTree, origin } = await setup.clone();
  if (workTree === null) throw new UserError('learn writes a patch for a work tree, and this repository is bare.');
  const own = origin && repoOfRemote(origin.url, env);
  const repos = flags.repo?.map(parseRepoName) ?? (own ? [own] : []);
  if (repos.length === 0) throw new UserError('This clone has no origin on GitHub. Name one with --repo OWNER/NAME.');
  const token = await findToken(env);
  if (!token) throw new UserError(`GitHub tells who may dismiss only to someone with a token: ${SET_A_TOKEN}.`);
  const target = await findTarget(workTree, flags.config && resolve(invocation.startDir, flags.config));
  const { config, lenses } = await setup.settings(target.standIns);
  const redactor = createRedactor({ ...env, REVIEW_SWARM_GITHUB_TOKEN: token });

  const dismissed = [];
  for (const repo of repos) {
    const github = await connect({ repo, token, env, signal });
    const pulls = await listRecentPulls(github, flags.last);
    const bar = createProgressBar(stderr, env);
    let done = 0;
    const read = await pLimit(PULLS_AT_ONCE)
      .map(pulls, (pr) => readDismissedFindings(github, pr, say).finally(() => bar.update(++done, pulls.length)))
      .finally(bar.stop);
    const counted = allowedDismissals(read.flat(), config.dismiss);
    say(`${fullName(repo)}: ${plural(counted.length, 'dismissal')} in ${plural(pulls.length, 'pull request')}.`);
    for (const each of counted) {
      const pull = `${flags.repo ? fullName(repo) : ''}#${each.pr}`;
      dismissed.push({ ...each, pull, reason: await redactor.text(each.reason) });
    }
  }

  const unwaived = dismissed.filter(
    (each) => !config.waivers.some((waiver) => isWaivedBy(waiver, { ...each, rule: each.rule ?? '' })),
  );
  const lessons = drawLessons(unwaived, { config, lenses: [...lenses.keys()] }, new Date());
  const left = lessons.left.map(({ pull, title, why }) => `Left out, because ${why}: "${title}" (${pull}).`);
  for (const line of new Set(left)) say(line);
  const patch = await patchFor(workTree, target, lessons);
  stdout.write(patch);
  say(
    patch === ''
      ? 'There is nothing to add to the settings.'
      : 'Read this patch, then apply it with `git apply` in the root of the repository.',
  );
  return 0;
}

/** The files to patch, from the root of the work tree. */
interface Target {
  config: string;
  lensFolder: string;
  standIns?: StandIns;
}

/** A shared config keeps its lenses in a folder beside it. */
async function findTarget(workTree: string, named: string | undefined): Promise<Target> {
  if (!named) {
    const config = CONFIG_FILES.find((path) => existsSync(join(workTree, path))) ?? CONFIG_FILE;
    return { config, lensFolder: LENS_FOLDER };
  }
  const configFile = await realpath(named).catch(() => {
    throw new UserError(`There is no file ${named}. Give --config the path of the config to patch.`);
  });
  const config = relative(await realpath(workTree), configFile).replaceAll(sep, '/');
  if (config.startsWith('../') || isAbsolute(config))
    throw new UserError(
      `${named} is not in this repository. Run learn in the clone that holds it, or name that with -C.`,
    );
  const lensFolder = posix.join(posix.dirname(config), 'lenses');
  const names = await readdir(join(workTree, lensFolder)).catch(() => []);
  const lensFiles = names.filter((name) => name.endsWith('.md')).map((name) => join(workTree, lensFolder, name));
  return { config, lensFolder, standIns: { configFile, lensFiles } };
}

async function patchFor(
  workTree: string,
  { config, lensFolder }: Target,
  { waivers, briefs }: Lessons,
): Promise<string> {
  const patches = await Promise.all([
    waivers.length > 0 ? patchOf(workTree, config, (text) => withWaivers(text, waivers)) : '',
    ...[...briefs].map(([lens, lines]) =>
      patchOf(workTree, `${lensFolder}/${lens}.md`, (text) => withDismissed(text, lines)),
    ),
  ]);
  return patches.join('');
}

/** `edit` gets the text as if it had no byte order mark and its lines ended in `\n`. The patch keeps both as they are. */
async function patchOf(workTree: string, path: string, edit: (text: string) => string): Promise<string> {
  const bytes = existsSync(join(workTree, path)) ? await readFile(join(workTree, path)) : null;
  if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
    throw new UserError(`${path} cannot be patched. Save it as UTF-8.`);
  const before = bytes?.toString('utf8') ?? '';
  const mark = before.startsWith('\uFEFF') ? '\uFEFF' : '';
  const edited = mark + edit(before.slice(mark.length).replaceAll('\r\n', '\n'));
  const after = before.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
  if (after === before) return '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    bytes ? `a/${path}` : '/dev/null',
    `b/${path}`,
    before,
    after,
    undefined,
    undefined,
    options,
  );
}
