import { existsSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { GitError, listChanges } from '../git/index.js';
import {
  type AttemptSpan,
  type ChangedPath,
  type LogEnd,
  MOST_ATTEMPTS,
  type RunDetails,
  type RunReport,
  lastAttemptOf,
} from '../report/index.js';
import { clip, messageOf } from '../system/index.js';
import { findRun, refreshRun } from './handover/find-run.js';
import { isOnRemote } from './handover/remote-run.js';
import { type TrackedAttempt, trackAttempts } from './journal/attempts.js';
import { readJournal } from './journal/journal.js';
import type { DriveProject } from './project/project.js';
import { isLocked } from './project/run-lock.js';
import { PREPARING } from './project/run-store.js';
import { endIfExpired } from './runner/resume-run.js';

const MOST_LOG_BYTES = { step: 100_000, page: 2_000_000 };
const SHORTEST_OUTPUT = 500;
const LAST_LOG_LINES = 8;

/** `name` is an id, or `latest`. A run that is kept on the remote is first brought up to date. */
export async function runStatus(project: DriveProject, name: string): Promise<RunReport> {
  const { runs, onWarning } = project;
  const id = await findRun(project, name);
  if (isOnRemote(project, id) && !(await isLocked(runs.dirOf(id)))) {
    const impatient = { ...project, repo: { ...project.repo, patience: undefined } };
    await refreshRun(impatient, id).catch((error: unknown) => onWarning(`This may be stale: ${messageOf(error)}`));
  }
  const { state } = await readJournal(runs.dirOf(id));
  await endIfExpired(project, id, state).catch((error: unknown) => onWarning(messageOf(error)));
  return runs.report(id);
}

/** Oldest first. A run that cannot be read is left out, with a notice. */
export async function listRuns({ runs, onProgress }: DriveProject): Promise<RunReport[]> {
  const all: RunReport[] = [];
  for (const id of await runs.ids()) {
    await runs.report(id).then(
      (report) => all.push(report),
      (error: unknown) => onProgress({ kind: 'notice', text: messageOf(error) }),
    );
  }
  return all;
}

/** The last lines that each step's last attempt has logged, by step. */
export async function lastLogLines({ steps }: RunReport): Promise<Map<string, string>> {
  const ends = new Map<string, string>();
  for (const { name, log } of steps) {
    if (log === null) continue;
    const lines = lastAttemptOf(await readFile(log, 'utf8'))
      .trimEnd()
      .split('\n')
      .slice(-LAST_LOG_LINES);
    ends.set(name, lines.map((line) => clip(line, 300)).join('\n'));
  }
  return ends;
}

/** What a run's HTML page shows of its journal and logs. Both were masked as they were written. */
export async function readRunDetails(project: DriveProject, report: RunReport): Promise<RunDetails> {
  const { runs } = project;
  const tracker = trackAttempts();
  await readJournal(runs.dirOf(report.run), tracker.see);
  const logged = report.steps.flatMap(({ name, log }) => (log === null ? [] : [{ name, log }]));
  const most = Math.min(MOST_LOG_BYTES.step, Math.floor(MOST_LOG_BYTES.page / (logged.length + 1)));
  const logs = new Map<string, LogEnd>();
  for (const { name, log } of logged) logs.set(name, await readEnd(log, most));
  const prepared = runs.logOf(report.run, PREPARING);
  const preparation = existsSync(prepared) ? await readEnd(prepared, most) : null;
  const attempts = await withChanges(project, tracker.attempts(report), most);
  return { attempts, descriptions: tracker.descriptions, logs, preparation };
}

/** Adds the changed files to the attempts that are shown. A step's outputs share `most` characters. */
async function withChanges(
  project: DriveProject,
  all: readonly TrackedAttempt[],
  most: number,
): Promise<AttemptSpan[]> {
  const attempts: AttemptSpan[] = [];
  const room = new Map<string, { attempts: number; characters: number }>();
  for (const { commits, output = '', ...attempt } of all.toReversed()) {
    const left = room.get(attempt.step) ?? { attempts: MOST_ATTEMPTS, characters: most };
    const isListed = left.attempts > 0 && commits !== undefined && commits.work !== commits.start;
    const shown = clip(output, Math.max(left.characters, SHORTEST_OUTPUT));
    attempts.push({ ...attempt, output: shown, changes: isListed ? await changedPaths(project, commits) : [] });
    room.set(attempt.step, { attempts: left.attempts - 1, characters: left.characters - shown.length });
  }
  return attempts.reverse();
}

/** Null if a commit has been pruned, or stayed on another machine. */
async function changedPaths(
  { repo }: DriveProject,
  { start, work }: { start: string; work: string },
): Promise<ChangedPath[] | null> {
  const entries = await listChanges(repo, start, work).catch((error: unknown) => {
    if (error instanceof GitError) return null;
    throw error;
  });
  return entries && entries.map(({ status, path, oldPath }) => ({ status, path, oldPath }));
}

/** The last `most` bytes of a file, less a first line that they hold only in part. */
async function readEnd(path: string, most: number): Promise<LogEnd> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - most);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(most), position });
    const start = position === 0 ? 0 : buffer.subarray(0, bytesRead - 1).indexOf('\n') + 1;
    return { text: buffer.toString('utf8', start, bytesRead), bytesLeftOut: position + start };
  } finally {
    await file.close();
  }
}
