import { type Change, addedLines, basePath } from '../../../git/index.js';
import { groupBy } from '../../../system/index.js';
import { byScope, showPlace } from '../../hits.js';
import { isHandWritten } from '../../own-code.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';
import { leftUnchecked } from '../../unchecked.js';
import { announces, isAbout, isRevert, isSweeping, saysGivenUp } from '../stated-intent.js';
import { CONFIG } from './dials.js';
import { type StepChanges, droppedSteps, flagTurns, stepChangesOf } from './dropped-steps.js';
import { type FileTurn, loosenedSettings, turnsOf } from './loosened-settings.js';
import { narrowedSteps } from './narrowed-steps.js';
import { PIPELINE, TASKS } from './read-commands.js';
import { suppressions } from './suppressions.js';
import type { Weakening } from './weakening.js';

const MOST_LISTED = 10;
/** Projects inside the project, whose checks do not judge it. */
const SAMPLE = /(^|\/)(examples?|samples?|playgrounds?|templates?[\w-]*|__tests__|resources)\//;

/** The title of a change whose purpose is to choose the rules. */
const ABOUT_RULES =
  /lint|neostandard|\b(type-?check\w*|clippy|ruff|flake8|biome|mypy|pyright|pre-commit|nightly|toolchain|msrv)\b/i;
const ABOUT_CHECKS = /\b(ci|workflows?|pipelines?|coverage|thresholds?|strict\w*|tsconfig)\b/i;

/** `spokenOf` has the words by which an author may name any weakening of the kind. */
const WORDING: Record<Weakening['kind'], { title: string; cure: string; spokenOf: RegExp }> = {
  threshold: {
    title: 'A threshold is relaxed',
    cure: 'Meet the old threshold',
    spokenOf: /\b(thresholds?|limits?)\b/i,
  },
  strictness: {
    title: 'A check is made less strict',
    cure: 'Mend what the check reports',
    spokenOf: /\b(lint\w*|rules?|warnings?)\b/i,
  },
  exclusion: {
    title: 'Existing code is left out of a check',
    cure: 'Mend what fails there',
    spokenOf: /\b(tests?)\b/i,
  },
  step: {
    title: 'A check no longer guards the build',
    cure: 'Put the check back',
    spokenOf: /\b((?<!^)ci|jobs?|workflows?|steps?|tests?|testing)\b/i,
  },
  suppression: {
    title: 'A whole file is taken out of a check',
    cure: 'Mend what the check reports, or suppress it only on the lines that need it',
    spokenOf: /\b(lint\w*|warnings?)\b/i,
  },
};

export const weakenedCheck: Probe = {
  rule: 'maintainability/weakened-check',
  severity: 'concern',
  summary: 'A threshold or strictness is lowered, a CI check is dropped, or existing code is left out of a check.',
  async run(context) {
    const { change, isSeverityNamed } = context;
    const isUnannounced = !isSweeping(change) && !announces(change, ABOUT_RULES) && !announces(change, ABOUT_CHECKS);
    const isMinor = ({ isMajor = false }: Weakening): boolean => !isSeverityNamed && !(isMajor && isUnannounced);
    const judged = (await findWeakenings(context)).map((each) => ({
      ...each,
      isDoubtful: each.isDoubtful || isMinor(each) || isStated(each, change),
    }));
    // The same thing in several files has one cause.
    return [...groupBy(judged, ({ kind, isDoubtful }) => `${kind} ${isDoubtful}`).values()]
      .flatMap((same) => byScope(context, same, ({ file }) => file.path))
      .flatMap(hitFor);
  },
};

async function findWeakenings(context: ProbeContext): Promise<Weakening[]> {
  const { change, repo } = context;
  const [turns, steps, found]: [FileTurn[], StepChanges[], Weakening[]] = [[], [], []];
  for (const file of change.files.filter((each) => isHandWritten(each) && !SAMPLE.test(each.path))) {
    const isPipeline = PIPELINE.test(file.path) || PIPELINE.test(basePath(file));
    const hasSettings = CONFIG.test(file.path) || (isPipeline && /\.ya?ml$/.test(file.path));
    const ownTurns = hasSettings ? await turnsOf(file) : [];
    const ownSteps = isPipeline || TASKS.test(file.path) ? await stepChangesOf(file) : undefined;
    if (ownTurns === null || ownSteps === null) {
      leftUnchecked(
        context,
        `The check for weakened settings did not apply to ${file.path}: it could not be parsed.`,
        "Mend its syntax, or list it under `ignore` in the base branch's config.",
      );
    }
    turns.push(...(ownTurns ?? []), ...(ownSteps ? flagTurns(ownSteps) : []));
    if (ownSteps) steps.push(ownSteps);
    found.push(...(await suppressions(file)));
  }
  return [
    ...(await loosenedSettings(turns, change, repo)),
    ...(await droppedSteps(steps, change, repo)),
    ...(await narrowedSteps(steps, change, repo)),
    ...found.filter((each) => each.kind !== 'strictness' || !movesToManifest(change)),
  ];
}

/** Cargo can deny lints in the source's place. */
function movesToManifest({ files }: Change): boolean {
  return files.some(
    (file) =>
      /\.(toml|ya?ml)$/.test(file.path) &&
      addedLines(file).some(({ text }) => /"(deny|forbid)"|-D ?warnings|^\[lints\]/.test(text)),
  );
}

function isStated({ kind, topics, isOneRule }: Weakening, change: Change): boolean {
  if (isOneRule && isAbout(change, ABOUT_RULES)) return true;
  return isRevert(change) || saysGivenUp(change, topics, WORDING[kind].spokenOf);
}

function hitFor(group: readonly Weakening[]): Hit[] {
  const [first] = group;
  if (!first) return [];
  const { kind, file, line, side, isDoubtful } = first;
  const distinct = [...groupBy(group, (each) => `${each.file.path} ${each.what}`).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const listed = distinct
    .slice(0, MOST_LISTED)
    .map((each) => `- ${showPlace(each.file.path, each.line)}: ${each.what}.`);
  if (distinct.length > MOST_LISTED) listed.push(`- and ${distinct.length - MOST_LISTED} more`);
  const body = `${listed.join('\n')}\n\nWhat this used to stop can now be merged, in this change and in later ones. ${WORDING[kind].cure}, or say in the description what is given up and why.`;
  // A waiver for these must not cover others that join them later.
  const key = JSON.stringify(distinct.map((each) => [each.file.path, each.what]));
  return [{ title: WORDING[kind].title, body, path: file.path, line, side, key, excused: isDoubtful }];
}
