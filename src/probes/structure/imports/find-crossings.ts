import type { Edge } from '../../../syntax/imports/import-graph.js';
import { matchGlobs } from '../../../system/match-globs.js';
import type { Boundary } from '../../probe.js';

export interface Crossing {
  edge: Edge;
  /** The denied files, or the denied package. */
  targets: string[];
}

/** The imports that a boundary forbids. */
export function findCrossings({ from, deny }: Boundary, edges: readonly Edge[]): Crossing[] {
  const [isInside, isDenied] = [matchGlobs(from), matchGlobs(deny)];
  // A pattern such as `**/internal` is about this repository's folders, not about every package's.
  const isDeniedPackage = matchGlobs(deny.filter((glob) => !glob.startsWith('*')));
  const isAllowedPackage = matchGlobs(deny.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return edges.flatMap((edge) => {
    if (!isInside(edge.from)) return [];
    const { files, tried = [], packages = [] } = edge.to;
    // A relative import says where it leads even if that file is built, and not committed.
    const places = files.length === 0 && edge.relative ? tried.slice(0, 1) : files;
    const denied = places.filter((path) => path !== edge.from && isDenied(path));
    const isExempt = [...packages, ...files].some(isAllowedPackage);
    const targets = denied.length > 0 || isExempt ? denied : packages.filter(isDeniedPackage).slice(0, 1);
    return targets.length > 0 ? { edge, targets } : [];
  });
}
