import { posix } from 'node:path';
import valid from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import { convert, expected, text } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import { listSome } from '../../../system/index.js';
import { type ActionContext, BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { withFile } from '../fs/workspace-files.js';
import { flagParameter, optional, pathParameter, textParameter, withDefault } from '../parameters.js';
import { isAffected } from './advisory.js';
import { type Move, chooseVersions, rangeFor } from './choose-versions.js';
import { describeMoves } from './describe-plan.js';
import { type RangeEdit, editLock, editManifest } from './edit-ranges.js';
import { installedVersions } from './lock-file.js';
import {
  type NpmProject,
  PACKAGE_NAME,
  copiesIn,
  npm,
  npmFailure,
  openNpmProject,
  publishedVersions,
  readText,
} from './npm-project.js';

const checked = (what: string, isSound: (value: string) => boolean): ReturnType<typeof text> =>
  text(what, (value) => (isSound(value) ? null : expected(what, value)));
const nameField = checked("an npm package's name", (name) => PACKAGE_NAME.test(name));
const rangeField = checked('a range of versions, such as <1.2.6', (range) => validRange(range) !== null);
const versionsField = convert(
  checked('versions, such as 1.2.6', (list) => list.split(/\s+/).every((version) => valid(version) === version)),
  (list) => list.split(/\s+/),
);

export const depsBump: Action = defineAction({
  type: 'deps.bump',
  description:
    'Moves every affected copy of an npm package to the nearest version that is not. Runs no install script.',
  traits: { breadth: BREADTH.clones, editsFiles: true },
  parameters: {
    package: textParameter("The package's name", nameField),
    affected: textParameter('The range of versions to get away from', rangeField),
    to: optional(textParameter('The versions to choose from, separated by spaces. By default, all', versionsField)),
    folder: withDefault(pathParameter("The lock file's folder"), '.'),
    check_only: withDefault(flagParameter('Change nothing, and fail if there is an affected copy'), false),
  },
  limits: {},
  async run({ package: name, affected, to, folder, check_only }, _, context) {
    const before = await openProject(folder, context);
    const copies = copiesIn(before, name).filter(({ version }) => isAffected(version, affected));
    if (copies.length === 0) return { output: `${before.lockPath} holds no affected version of ${name}.` };
    if (check_only) {
      throw new StepFailure(
        `${before.lockPath} holds an affected ${name}: ${listCopies(copies)}. If that came in with a merge, pull the branch and start a new run.`,
      );
    }
    const published = to ?? (await publishedVersions(name, folder, context)) ?? [];
    const { moves, left } = chooseVersions(copies, [{ affected, fixed: null }], published);
    if (left[0]) throw new StepFailure(`${name} cannot be bumped. ${left[0].reason}`);

    const after = await bump({ name, affected, folder, moves, before }, context);
    const output = describeBump(name, moves, before, after);
    context.log(`${output}\n`);
    return { output };
  },
});

async function openProject(folder: string, context: ActionContext): Promise<NpmProject> {
  const project = await openNpmProject(folder, context);
  if ('reason' in project) throw new StepFailure(project.reason);
  return project;
}

interface Bump {
  name: string;
  affected: string;
  folder: string;
  moves: readonly Move[];
  before: NpmProject;
}

/**
 * npm takes the newest version that a range allows, and keeps a locked one that fits. So every request is first pinned
 * to the chosen version, and gets its range back once that is locked. If anything fails, the files are put back.
 */
async function bump(job: Bump, context: ActionContext): Promise<NpmProject> {
  const { name, folder, moves, before } = job;
  const requests = moves.flatMap(({ copy, to }) => copy.requests.map((request) => ({ request, to })));
  const pins = requests.map(({ request, to }) => ({ request, was: request.range, now: to }));
  const releases = requests.map(({ request, to }) => ({ request, was: to, now: rangeFor(request, to) ?? to }));
  const manifestOf = ({ request }: RangeEdit): string => posix.join(folder, request.by);
  const isOwn = ({ request }: RangeEdit): boolean => request.isOwn;
  const write = (path: string, content: string): Promise<void> =>
    withFile(context.shell.workspace, path, 'write', (file) => file.writeFile(content));

  async function lockWith(edits: readonly RangeEdit[]): Promise<void> {
    for (const edit of edits.filter(isOwn))
      await write(manifestOf(edit), editManifest(await readText(context, manifestOf(edit)), name, edit));
    const others = edits.filter((edit) => !isOwn(edit));
    await write(before.lockPath, editLock(await readText(context, before.lockPath), name, others));
    const flags = ['--package-lock-only', '--package-lock=true', '--save', '--no-audit'];
    const result = await npm(['install', ...flags], folder, context);
    if (result.code !== 0) throw npmFailure(`The lock file could not be updated for ${name}`, result);
  }

  const originals = new Map<string, string>();
  for (const path of [before.lockPath, ...pins.filter(isOwn).map(manifestOf)])
    originals.set(path, await readText(context, path));
  const changedBefore = await changedFiles(context);
  try {
    await lockWith(pins);
    await lockWith(releases);
    const strays = (await changedFiles(context)).filter(
      (path) => !originals.has(path) && !changedBefore.includes(path),
    );
    if (strays.length > 0)
      throw new StepFailure(
        `npm also changed ${listSome(strays)}. A bump may change only the manifest and its lock file.`,
      );
    const after = await openProject(folder, context);
    checkLocked(job, after);
    return after;
  } catch (error) {
    for (const [path, content] of originals) await write(path, content);
    throw error;
  }
}

async function changedFiles({ shell, signal }: ActionContext): Promise<string[]> {
  const status = ['git', 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const { code, stdout, stderr } = await shell.exec(status, { signal });
  if (code !== 0) throw new StepFailure(`The changed files could not be listed: ${stderr.trim()}`);
  return stdout.split('\0').flatMap((entry) => entry.slice(3) || []);
}

function checkLocked({ name, affected, moves }: Bump, after: NpmProject): void {
  const copies = copiesIn(after, name);
  const stale = copies.filter(({ version }) => isAffected(version, affected));
  if (stale.length > 0) {
    throw new StepFailure(
      `After the bump, ${after.lockPath} still holds an affected ${name}: ${listCopies(stale)}. Update it by hand.`,
    );
  }
  const missed = moves.find(({ to }) => !copies.some(({ version }) => version === to));
  if (missed) throw new StepFailure(`npm locked another version of ${name} than ${missed.to}. Update it by hand.`);
}

function listCopies(copies: readonly { path: string; version: string }[]): string {
  return listSome(copies.map(({ path, version }) => `${version} in ${path}`));
}

function describeBump(name: string, moves: readonly Move[], before: NpmProject, after: NpmProject): string {
  const [was, now] = [installedVersions(before.packages), installedVersions(after.packages)];
  const only = (these: Set<string>, those: Set<string>, verb: string): string[] => {
    const others = [...these].filter((each) => !those.has(each) && !each.startsWith(`${name}@`));
    return others.length > 0
      ? [
          `The lock file also ${verb} ${listSome(
            others.map((each) => `\`${each}\``),
            20,
          )}.`,
        ]
      : [];
  };
  const done = `Bumped ${describeMoves(name, moves)}. ${after.lockPath} now holds no affected version.`;
  return [done, ...only(now, was, 'gains'), ...only(was, now, 'loses')].join(' ');
}
