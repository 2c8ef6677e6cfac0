import { type Change, type ChangedFile, type Hunk, basePath, isTestPath } from '../../../git/index.js';
import { type Break, breakKinds, inlineTestLines, readBehaviour } from '../../../languages/index.js';
import { isHandWritten, isOwnVersion } from '../../../probes/index.js';
import { type Part, type Source, changedParts, newSide, oldSide, within } from './changed-parts.js';
import type { Edit } from './edit.js';
import { intentOf } from './intent.js';
import { joinHunks } from './join-hunks.js';
import { undoHunks } from './undo-hunks.js';
import { type Shifts, type Weight, lineKey, readShifts, weighHunks, weighNewFunction, weights } from './weigh-hunks.js';

const MOST_FILES = 100;
const MOST_FINER = 3;
const MOST_TELLING_REWRITES = 3;
const MOST_QUOTED_LINES = 6;
/** A longer patch is no use in a comment. */
const MOST_PATCH_LINES = 50;

const ASIDE =
  /(^|\/)(\.[\w-]+|_?(examples?|samples?|demos?|playgrounds?|bench(es|marks?)?|fuzz|website|xtask|migrations|mocks?|__mocks__|test[-_]?(utils?|helpers?)))\/|^(scripts?|tools|tasks|build|ci|hack|dist)\/|(^|\/)(setup|noxfile|conf|tasks|[gG](ulp|runt)file|\.\w+rc)\.\w+$|\.(config|conf|stories|bench|test-d)\.\w+$/;

/** Hunks that are undone together. */
interface Step {
  hunks: Hunk[];
  weight: Weight;
}

/** The edits that a change's tests ought to notice, the most telling first. */
export async function planEdits(change: Change): Promise<Edit[]> {
  const sources: Source[] = [];
  for (const file of change.files.filter(isProduct).slice(0, MOST_FILES)) {
    const [base, head] = [await readBehaviour(basePath(file), file.before), await readBehaviour(file.path, file.after)];
    if (base && head) sources.push({ file, base, head });
  }
  const parts = sources.flatMap(testableParts);
  const shifts = readShifts(sources, parts);
  const changed = parts.map((part) => ({ part, steps: stepsOf(part, shifts) })).filter(({ steps }) => steps.length > 0);
  const intent = intentOf(change);
  const altered = changed.filter(({ part }) => part.versions?.old !== null);
  // A fix, or a change that comes with tests, must alter behaviour somewhere. If nothing else does, its rewrites do.
  const rewritesTell =
    (intent === 'fix' || (change.files.some(({ path }) => isTestPath(path)) && altered.length === changed.length)) &&
    altered.length <= MOST_TELLING_REWRITES &&
    !altered.some(({ steps }) => steps.some(addsBehaviour));
  const planned = changed.flatMap(({ part, steps }) => {
    const isNew = part.versions?.old === null;
    const isTelling = (step: Step): boolean => intent !== 'tidy' && (addsBehaviour(step) || (rewritesTell && !isNew));
    if (intent === 'tidy' && !steps.some(({ weight }) => weight === 'decision')) return [];
    const edit = (!isNew && undoOf(part, steps, isTelling, shifts)) || breakOf(part, steps, isTelling, shifts);
    return edit
      ? { edit, rank: weights.indexOf(steps[0]?.weight ?? 'none') + (edit.kind === 'undo' ? weights.length : 0) }
      : [];
  });
  const edits = planned.sort((a, b) => b.rank - a.rank).map(({ edit }) => edit);
  const sure = edits.filter(({ doubtful }) => !doubtful);
  return sure.length > 0 ? sure : edits.slice(0, 1);
}

function addsBehaviour({ weight }: Step): boolean {
  return weight === 'decision' || weight === 'addition';
}

function isProduct(file: ChangedFile): boolean {
  const { path, skipped, hunks } = file;
  return skipped === null && hunks.length > 0 && !isTestPath(path) && !ASIDE.test(path) && isHandWritten(file);
}

function testableParts(source: Source): Part[] {
  const tests = inlineTestLines(source.file.after);
  return changedParts(source).filter((part) => {
    const { definition, versions } = part;
    return !tests.has(definition.line) && (versions ? !versions.now.isTrivial : isLiveStatement(part));
  });
}

/** A definition that comes or goes as a whole does nothing until other code uses it. */
function isLiveStatement({ source: { file, base, head }, hunks }: Part): boolean {
  const declared = (lines: typeof base.tokens): string =>
    lines
      .flat()
      .flatMap(({ kind, text }) => (kind === 'declared' ? text : []))
      .join();
  return (
    file.status !== 'added' &&
    file.status !== 'deleted' &&
    declared(oldSide(base.tokens, hunks)) === declared(newSide(head.tokens, hunks)) &&
    !newSide(file.after, hunks).some((line) => isOwnVersion(line.replace(/\s+/g, '').replaceAll("'", '"')))
  );
}

/** The weightiest first. */
function stepsOf(part: Part, shifts: Shifts): Step[] {
  const { old, now } = part.versions ?? {};
  if (old === null) return [{ hunks: part.hunks, weight: weighNewFunction(part, shifts) }];
  // Callers rely on the new signature.
  const isReshaped =
    old && now && (part.source.head.rules.unbuildable !== undefined || old.parameters.join() !== now.parameters.join());
  const hunks = part.hunks.filter(({ newStart }) => !isReshaped || newStart > now.bodyLine);
  if (weighHunks(part, hunks, shifts) === 'none') return [];
  return joinHunks({ ...part, hunks })
    .map((joined) => ({ hunks: joined, weight: weighHunks(part, joined, shifts) }))
    .filter(({ weight }) => weight !== 'none')
    .sort((a, b) => weights.indexOf(b.weight) - weights.indexOf(a.weight));
}

function undoOf(part: Part, steps: Step[], isTelling: (step: Step) => boolean, shifts: Shifts): Edit | null {
  const undo = (some: Step[]): Edit | null => {
    const hunks = some.flatMap((step) => step.hunks);
    const replacements = undoHunks(part, hunks, shifts);
    const size = hunks.reduce((sum, { oldCount, newCount }) => sum + oldCount + newCount, 0);
    if (!replacements || size > MOST_PATCH_LINES) return null;
    const place = { ...placeOf(part), ...quotedLines(part, some[0]?.hunks ?? []) };
    return { kind: 'undo', ...place, doubtful: !some.some(isTelling), replacements, finer: [] };
  };
  const finer = steps
    .filter(addsBehaviour)
    .filter(isTelling)
    .flatMap((step) => undo([step]) ?? [])
    .slice(0, MOST_FINER);
  const whole = undo(steps);
  if (whole) return steps.length > 1 ? { ...whole, finer } : whole;
  return finer[0] ? { ...finer[0], finer: finer.slice(1) } : null;
}

function placeOf({ source: { file, head }, definition, versions }: Part): Pick<Edit, 'path' | 'subject' | 'tripwire'> {
  const [opensAt, { unbuildable }] = [versions?.now.opensAt, head.rules];
  const tripwire = opensAt && unbuildable ? { line: opensAt + 1, count: 0, lines: [unbuildable] } : null;
  const isConstructor = versions?.now.owner && /^(__init__|constructor|new)$/.test(versions.now.name);
  return {
    path: file.path,
    subject: isConstructor ? `${versions.now.owner}.${definition.name}` : definition.name,
    tripwire,
  };
}

/** From the first line of code that the hunks add. */
function quotedLines({ source: { file, head } }: Part, hunks: readonly Hunk[]): { line: number; endLine: number } {
  const code = hunks.map(({ newStart, newCount }) =>
    Array.from({ length: newCount }, (_, i) => newStart + i).filter((line) => head.tokens[line - 1]?.length),
  );
  const nearest = Math.min(hunks[0]?.newStart ?? 1, file.after.length);
  const [line = nearest, ...rest] = code.find((lines) => lines.length > 0) ?? [];
  return { line, endLine: rest.findLast((each) => each < line + MOST_QUOTED_LINES) ?? line };
}

/** Breaks a line that is new, and not moved here. */
function breakOf(part: Part, steps: Step[], isTelling: (step: Step) => boolean, shifts: Shifts): Edit | null {
  const { base, head } = part.source;
  const oldLines = new Set([...shifts.removedLines, ...within(base.tokens, part.versions?.old).map(lineKey)]);
  const stepAt = (line: number): Step | undefined =>
    steps.find(({ hunks }) => hunks.some(({ newStart, newCount }) => line >= newStart && line < newStart + newCount));
  const breaks = head.breaks
    .filter(({ line }) => stepAt(line) && !oldLines.has(lineKey(head.tokens[line - 1] ?? [])))
    .sort((a, b) => breakKinds.indexOf(a.kind) - breakKinds.indexOf(b.kind));
  const editOf = ({ line, text }: Break): Edit => ({
    kind: 'break',
    ...placeOf(part),
    line,
    endLine: line,
    doubtful: !steps.some((step) => step === stepAt(line) && isTelling(step)),
    replacements: [{ line, count: 1, lines: text === '' ? [] : [text] }],
    finer: [],
  });
  const refusal = breaks.find(({ kind }) => kind === 'refusal');
  return breaks[0] ? { ...editOf(breaks[0]), finer: refusal ? [editOf(refusal)] : [] } : null;
}
