import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { completeHistory, findClone, openRepository, snapshotWork } from '../git/index.js';
import { type LineCommit, type LineHistory, readLineHistory, reasonOf } from '../probes/index.js';
import { type LookUpDiscussion, notARepository } from '../review/index.js';
import {
  type Environment,
  type Redactor,
  UserError,
  clip,
  createRedactor,
  messageOf,
  withDeadline,
} from '../system/index.js';
import { lookUpInOrigin } from './choose-target.js';

const MOST_LOOK_UPS = 3;
const LOOK_UP_MS = 10_000;
const DISCUSSION_LENGTH = 1200;

interface LineHistoryOptions {
  /** The repository, or a folder in it. */
  cwd: string;
  /** Absolute, or from the repository's root. */
  path: string;
  /** As the working tree numbers them. `start` alone is one line, and neither is the whole file. */
  start?: number;
  end?: number;
  env: Environment;
  signal: AbortSignal;
}

/** The past of some lines of a file in the working tree, or at `HEAD` in a bare repository. */
export async function lineHistory({ cwd, path, start, end, env, signal }: LineHistoryOptions): Promise<LineHistory> {
  const clone = await findClone(cwd, env, signal);
  if (clone === null) throw notARepository(cwd);
  const inRepository = await pathFromRoot(clone.workTree ?? cwd, path);
  const head = await clone.git.commit('HEAD');
  if (head === null) throw new UserError('This branch has no commit yet, so its lines have no history.');
  const repo = await openRepository({ clone, env, signal });
  await completeHistory(repo);
  const work = clone.workTree === null ? head : await snapshotWork(repo, clone, head, false);
  const redactor = createRedactor(env);
  const history = await readLineHistory(repo, { head, work, path: inRepository, start, end }, redactor);
  const tooSlow = (): Error => new UserError('GitHub did not answer in time.');
  try {
    return await withDeadline(signal, LOOK_UP_MS, tooSlow, async (own) => {
      const lookUp = lookUpInOrigin(clone, { cwd, env, signal: own });
      return lookUp ? { ...history, commits: await withDiscussions(history.commits, lookUp, redactor) } : history;
    });
  } catch (error) {
    signal.throwIfAborted();
    const notice = await redactor.text(`The pull requests of the reverts were not read. ${messageOf(error)}`);
    return { ...history, notices: [...history.notices, notice] };
  }
}

/** GitHub's Revert button writes no reason into the commit. People give it on the pull request. */
function withDiscussions(
  commits: readonly LineCommit[],
  lookUp: LookUpDiscussion,
  redactor: Redactor,
): Promise<LineCommit[]> {
  const silent = commits
    .filter(({ kind, reason, pr }) => kind === 'revert' && !reason && pr !== null)
    .slice(0, MOST_LOOK_UPS);
  return Promise.all(
    commits.map(async (commit) => {
      const found = commit.pr !== null && silent.includes(commit) ? await lookUp(commit.pr) : null;
      if (found === null) return commit;
      const said = [found, ...found.comments].filter(({ author }) => !author.endsWith('[bot]'));
      const parts = await Promise.all(
        said.map(async ({ author, body }) => {
          // A template's hints are nobody's words.
          const words = reasonOf(`\n${(await redactor.text(body)).replace(/<!--[^]*?(-->|$)|\r/g, '')}`);
          return words && `${author}: ${words}`;
        }),
      );
      return { ...commit, discussion: clip(parts.filter(Boolean).join(' | '), DISCUSSION_LENGTH) };
    }),
  );
}

async function pathFromRoot(root: string, path: string): Promise<string> {
  const isInside = (each: string): boolean => each !== '' && !isAbsolute(each) && each.split(sep)[0] !== '..';
  const real = (each: string): Promise<string> => realpath(each).catch(() => each);
  const full = resolve(root, path);
  // The root, or the path, may be spelled through a symbolic link.
  const inside = [relative(await real(root), await real(full)), relative(root, full)].find(isInside);
  if (inside === undefined) throw new UserError(`${path} is not a file of the repository ${root}. Name one that is.`);
  return inside.split(sep).join('/');
}
