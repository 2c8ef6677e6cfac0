import compare from 'semver/functions/compare.js';
import gt from 'semver/functions/gt.js';
import prerelease from 'semver/functions/prerelease.js';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import { listSome } from '../../../system/index.js';
import { type Advisory, isAffected } from './advisory.js';
import type { Copy, Request } from './lock-file.js';

export type Flaw = Pick<Advisory, 'affected' | 'fixed'>;

/** One copy of a package, and the version that it gets. */
export interface Move {
  copy: Copy;
  to: string;
}

export interface Choice<Each> {
  moves: Move[];
  /** After the moves, these affect no copy. */
  mended: Each[];
  left: { flaw: Each; reason: string }[];
}

/** The smallest versions that mend the flaws of one package. A flaw is mended in every copy, or is left. */
export function chooseVersions<Each extends Flaw>(
  copies: readonly Copy[],
  flaws: readonly Each[],
  published: readonly string[],
  /** Further flaws that no copy may gain. */
  known: readonly Flaw[] = [],
): Choice<Each> {
  const versions = published.filter((version) => valid(version) !== null && !prerelease(version)).sort(compare);
  const hits = (copy: Copy, { affected }: Flaw): boolean => isAffected(copy.version, affected);
  /** No version is taken that has a flaw which the copy did not have. */
  const escape = (copy: Copy, from: readonly Flaw[]): ReturnType<typeof smallestStep> => {
    const [present, absent] = [
      from.filter((flaw) => hits(copy, flaw)),
      [...flaws, ...known].filter((flaw) => !hits(copy, flaw)),
    ];
    const isClean = (version: string): boolean =>
      present.every((flaw) => mends(flaw, copy.version, version)) &&
      !absent.some(({ affected }) => isAffected(version, affected));
    return smallestStep(copy, versions.filter(isClean));
  };

  const choice: Choice<Each> = { moves: [], mended: [], left: [] };
  for (const flaw of flaws) {
    const wanted = [...choice.mended, flaw];
    const steps = copies
      .filter((copy) => wanted.some((each) => hits(copy, each)))
      .map((copy) => ({ copy, ...escape(copy, wanted) }));
    const reasons = new Set(steps.flatMap((step) => ('reason' in step ? step.reason : [])));
    if (reasons.size > 0) choice.left.push({ flaw, reason: [...reasons].slice(0, 3).join(' ') });
    else Object.assign(choice, { mended: wanted, moves: steps });
  }
  return choice;
}

/** Where an advisory names its fixes, a version that merely lies past the affected ones is not known to be one. */
function mends({ affected, fixed }: Flaw, from: string, to: string): boolean {
  return gt(to, from) && !isAffected(to, affected) && (fixed?.some((fix) => gt(fix, from) && !gt(fix, to)) ?? true);
}

/** `clean` is in order. */
function smallestStep(copy: Copy, clean: readonly string[]): { to: string } | { reason: string } {
  const { version, requests, heldBecause } = copy;
  const [first] = clean;
  if (first === undefined) return { reason: `No release after ${version} is known to fix it.` };
  if (heldBecause !== null) return { reason: heldBecause };
  if (requests.length === 0) return { reason: `Nothing asks for the copy in ${copy.path}. Run \`npm prune\`.` };
  const foreign = requests.find(({ range }) => validRange(range) === null);
  if (foreign) return { reason: `${foreign.by} does not ask for it by version, but by a tag, an address or a path.` };

  const compatible = clean.filter((each) => satisfies(each, `^${version}`));
  const to = compatible.find((each) => requests.every((request) => rangeFor(request, each) !== null));
  if (to !== undefined) return { to };
  const obstacles = requests.filter((request) => !canRaise(request) && rangeFor(request, first) === null);
  if (obstacles.length === 0) return { reason: `The first fix after ${version} is ${first}, a breaking version.` };
  const named = listSome(
    obstacles.map(({ by, range }) => `${by} (${range})`),
    3,
  );
  return { reason: `The first fix after ${version} is ${first}, which is ruled out by ${named}. Update that first.` };
}

const PLAIN_RANGE = /^([\^~=]|>=)?v?\d+\.\d+\.\d+(?:-[\w.-]+)?$/;

/** A range for peers is a promise to the project's users, and is not narrowed. */
function canRaise({ isOwn, section, range }: Request): boolean {
  return isOwn && section !== 'peerDependencies' && PLAIN_RANGE.test(range);
}

/** What the request says once the package is at `version`: `^1.2.5` becomes `^1.2.6`. Null if it rules that out. */
export function rangeFor(request: Request, version: string): string | null {
  if (canRaise(request)) return `${PLAIN_RANGE.exec(request.range)?.[1] ?? ''}${version}`;
  return satisfies(version, request.range) ? request.range : null;
}
