import type { Edge } from '../../../syntax/imports/import-graph.js';
import { type PathTest, matchGlobs } from '../../../system/match-globs.js';
import type { Boundary } from '../../probe.js';

export interface Crossing {
  edge: Edge;
  /** The denied files, or the denied package. */
  targets: string[];
}

/** A boundary, ready to be applied. */
export interface CompiledBoundary extends Boundary {
  isInside: PathTest;
  isDenied: PathTest;
  isDeniedPackage: PathTest;
  isExempt: PathTest;
}

/** A pattern that fits some of the repository's `paths` is about those: `database/**` does not deny `database/sql`. */
export function compileBoundary(boundary: Boundary, paths: readonly string[]): CompiledBoundary {
  const { from, deny } = boundary;
  const names = deny.filter((glob) => !/^[*!]/.test(glob) && !paths.some(matchGlobs([glob])));
  return {
    ...boundary,
    isInside: matchGlobs(from),
    isDenied: matchGlobs(deny),
    isDeniedPackage: matchGlobs(names),
    isExempt: matchGlobs(deny.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))),
  };
}

/** The imports that a boundary forbids. */
export function findCrossings(fence: CompiledBoundary, edges: readonly Edge[]): Crossing[] {
  const { isInside, isDenied, isDeniedPackage, isExempt } = fence;
  return edges.flatMap((edge) => {
    if (!isInside(edge.from)) return [];
    const { files, tried = [], packages = [] } = edge.to;
    // A relative import says where it leads even if that file is built, and not committed.
    const places = files.length === 0 && edge.relative ? tried.slice(0, 1) : files;
    const denied = places.filter((path) => path !== edge.from && isDenied(path));
    const isAllowed = [...packages, ...files].some(isExempt);
    const targets = denied.length > 0 || isAllowed ? denied : packages.filter(isDeniedPackage).slice(0, 1);
    return targets.length > 0 ? { edge, targets } : [];
  });
}
