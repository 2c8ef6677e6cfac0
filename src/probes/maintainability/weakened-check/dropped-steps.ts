import {
  type Change,
  type ChangedFile,
  type Repository,
  addedLines,
  basePath,
  readFiles,
  readTree,
} from '../../../git/index.js';
import { folderOf } from '../../../system/index.js';
import { showName } from '../../hits.js';
import { likeness } from '../likeness.js';
import { type Check, checkOf } from './check-kinds.js';
import { compareSettings } from './compare-settings.js';
import { CONFIG } from './dials.js';
import type { FileTurn } from './loosened-settings.js';
import { PIPELINE, TASKS, readCommands } from './read-commands.js';
import { flagsOf } from './read-flags.js';
import type { Command } from './split-shell.js';
import type { Weakening } from './weakening.js';

export interface Step extends Command, Check {}

/** How the checks that a pipeline or a file of tasks runs differ. */
export interface StepChanges {
  file: ChangedFile;
  removed: Step[];
  added: Step[];
  /** All that it has now, whether they run or not. */
  commands: Command[];
}

/** Null if the file could not be parsed. */
export async function stepChangesOf(file: ChangedFile): Promise<StepChanges | null> {
  const [before, commands] = [
    await readCommands(basePath(file), file.before),
    await readCommands(file.path, file.after),
  ];
  if (!before || !commands) return null;
  // A workflow that is renamed to something else no longer runs.
  const isShelved = PIPELINE.test(basePath(file)) && !PIPELINE.test(file.path);
  const added = isShelved ? [] : stepsIn(commands).filter(runs);
  let removed = stepsIn(before).filter(runs);
  for (const keyOf of [({ task, text }: Step) => `${task}\0${text}`, ({ text }: Step) => text]) {
    removed = removed.filter((old) => {
      const at = added.findIndex((now) => keyOf(now) === keyOf(old));
      return at < 0 || added.splice(at, 1).length === 0;
    });
  }
  return { file, removed, added, commands: isShelved ? [] : commands };
}

function stepsIn(commands: readonly Command[]): Step[] {
  return commands.flatMap((command) => {
    const check = checkOf(command.text);
    return check ? { ...command, ...check } : [];
  });
}

function runs({ isMuted, isIdle }: Step): boolean {
  return !isMuted && !isIdle;
}

/** How the flags differ of the commands that are edited. */
export function flagTurns({ file, removed, added }: StepChanges): FileTurn[] {
  const wordsOf = ({ text }: Step): Set<string> => new Set(text.split(' '));
  return removed.flatMap((old) => {
    const heirs = added.filter(({ name, task }) => name === old.name && task === old.task);
    const [now] = heirs.sort((a, b) => likeness(wordsOf(b), wordsOf(old)) - likeness(wordsOf(a), wordsOf(old)));
    if (!now) return [];
    // A command that is split in several keeps a flag if one of them does, and may leave out what another runs.
    const turns = compareSettings('', flagsOf(old.text, old.line), flagsOf(now.text, now.line));
    return turns
      .filter(
        (turn) =>
          heirs.length === 1 ||
          (turn.now ? turn.dial !== 'tests' : !heirs.some(({ text }) => text.includes(turn.name))),
      )
      .map((turn) => ({ ...turn, file }));
  });
}

/** The checks that no longer run, or can no longer fail, and that nothing takes over. */
export async function droppedSteps(
  changes: readonly StepChanges[],
  change: Change,
  repo: Repository,
): Promise<Weakening[]> {
  const dropped = changes.flatMap((own) =>
    own.removed
      .filter(
        (old) =>
          old.kind !== 'unknown' &&
          !goesWithTask(old, own) &&
          !isTakenOver(old, own, changes) &&
          !goesWithCode(old, change),
      )
      .map((old) => ({ old, own })),
  );
  if (dropped.length === 0) return [];
  const running = await runningSteps(change, repo);
  return dropped.flatMap(({ old, own: { file, commands } }): Weakening[] => {
    const others = PIPELINE.test(basePath(file))
      ? running
      : stepsIn(commands).filter((step) => runs(step) && step.task === old.task);
    if (others.some((step) => step.text === old.text)) return [];
    const muted = stepsIn(commands).find((step) => !runs(step) && step.name === old.name && step.task === old.task);
    const mayCover = (step: Step): boolean =>
      step.kind === 'several'
        ? old.kind !== 'tests' || step.name !== 'pre-commit'
        : step.name === old.name && targetsOf(step).every((target) => targetsOf(old).includes(target));
    return [
      {
        kind: 'step',
        file,
        line: (muted ?? old).line,
        side: muted ? 'head' : 'base',
        what: `${showName(old.text.replace(/^uses /, ''))} ${muted ? 'no longer runs its checks, or can no longer fail' : 'is no longer run'}`,
        topics: [old.name, old.task, old.kind === 'tests' ? '' : old.kind, file.status === 'deleted' ? file.path : ''],
        isMajor: true,
        isDoubtful: !muted && (others.some(mayCover) || movesToConfig(old, change)),
      },
    ];
  });
}

/** A script or target that goes altogether fails loudly wherever it is still called. */
function goesWithTask({ task }: Step, { file, commands }: StepChanges): boolean {
  if (PIPELINE.test(basePath(file))) return false;
  const isEmptied = file.after.some((text) => text.startsWith(`${task}:`) || text.includes(`"${task}": ""`));
  return file.status === 'deleted' || (task !== '' && !isEmptied && !commands.some((command) => command.task === task));
}

function isTakenOver(old: Step, own: StepChanges, changes: readonly StepChanges[]): boolean {
  return changes.some(({ file, added, removed }) =>
    added.some((now) => {
      if (now.name === old.name) return true;
      // A command that is only edited stands for itself.
      if (removed.some(({ name }) => name === now.name)) return false;
      const isNear = file === own.file || PIPELINE.test(file.path);
      const isLint = [old, now].every(({ kind }) => kind === 'lint' || kind === 'format');
      return (
        now.kind === old.kind ||
        (isNear &&
          (isLint ||
            old.kind === 'several' ||
            now.kind === 'several' ||
            (now.kind === 'unknown' && !/\b(build|docs?|dev|start)$/.test(now.name))))
      );
    }),
  );
}

/** Whether another tool's config gains a line that names the check, as when Ruff takes over from isort. */
function movesToConfig({ kind, name }: Step, { files }: Change): boolean {
  if (kind === 'tests') return false;
  return files
    .filter(({ path }) => CONFIG.test(path) && !TASKS.test(path))
    .flatMap(addedLines)
    .some(({ text }) => text.split(/[^\w-]/).includes(kind === 'types' ? 'typecheck' : name));
}

/** Whether the step or its job is named after a folder or script that the change deletes. */
function goesWithCode({ text, task }: Step, { files }: Change): boolean {
  const words = new Set([task, ...text.split(/[ =]/)].map((word) => word.replace(/^\.\/|\/(\.\.\.)?$/g, '')));
  return files.some(
    ({ status, path }) =>
      status === 'deleted' &&
      !PIPELINE.test(path) &&
      (words.has(path) || (folderOf(path) !== '' && words.has(folderOf(path)))),
  );
}

function targetsOf({ text }: Step): string[] {
  return text
    .split(' ')
    .slice(1)
    .filter((word) => /^\w[\w.-]*\/|^\.\/\w/.test(word));
}

/** All that the pipelines run after the change, with the root's scripts and targets that they call. */
export async function runningSteps({ head }: Change, repo: Repository): Promise<Step[]> {
  const paths = [...(await readTree(repo, head)).keys()].filter(
    (path) => PIPELINE.test(path) || /^(package\.json|Makefile)$/.test(path),
  );
  const [running, tasks]: [Set<Step>, Step[]] = [new Set(), []];
  for (const [path, lines] of await readFiles(repo, head, paths)) {
    const steps = typeof lines === 'string' ? [] : stepsIn((await readCommands(path, lines)) ?? []).filter(runs);
    if (!PIPELINE.test(path)) tasks.push(...steps);
    // What runs only for a release holds up no change.
    else if (!/release|publish|deploy/.test(path)) for (const step of steps) running.add(step);
  }
  for (const { name } of running)
    for (const step of tasks) if (step.task === name || step.task === `pre${name}`) running.add(step);
  return [...running];
}
