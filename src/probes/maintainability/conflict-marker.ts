import { type ChangedFile, type Line, addedLines, removedLines } from '../../git/change.js';
import { listSome } from '../../system/words.js';
import { foldHits } from '../fold-hits.js';
import type { Hit, Probe } from '../probe.js';
import { findMarkers, looksLikeMarker } from './conflict-marker/find-markers.js';
import { withoutExamples } from './conflict-marker/without-examples.js';

const CURE = 'Finish the merge: keep the lines that should stay, and delete the others and the markers.';

export const conflictMarker: Probe = {
  rule: 'maintainability/conflict-marker',
  severity: 'blocker',
  summary: 'The markers of a merge conflict are left in the change.',
  async run({ change }) {
    const suspects = change.files.filter((file) => addedLines(file).some(looksLikeMarker));
    if (suspects.length === 0) return [];
    const removed = new Set(
      change.files.flatMap((file) => removedLines(file).filter(looksLikeMarker).map(withNeighbour(file.before))),
    );
    const hits: Hit[] = [];
    for (const file of suspects) {
      const found = findMarkers(file);
      if (found.map(withNeighbour(file.after)).every((marker) => removed.has(marker))) continue;
      const { markers, doubtful } = await withoutExamples(file, found);
      if (markers.length > 0) hits.push(hitFor(file, markers, doubtful));
    }
    return foldHits(hits, (count) => `Conflict markers are left in ${count} more files`);
  },
};

/** All conflicts have the same markers, so one that was moved is known by the line on its inner side. */
function withNeighbour(lines: readonly string[]): (marker: Line) => string {
  return ({ number, text }) => `${text}\n${lines[text.startsWith('>') ? number - 2 : number]}`;
}

function hitFor({ path }: ChangedFile, markers: readonly Line[], doubtful: boolean): Hit {
  const numbers = markers.map(({ number }) => number);
  const isOne = numbers.length === 1;
  const where = `${isOne ? 'Line' : 'Lines'} ${listSome(numbers.map(String), 12)} ${isOne ? 'is' : 'are'}`;
  return {
    title: isOne ? 'A conflict marker is left in the file' : 'Conflict markers are left in the file',
    body: `${where} what git writes around a merge conflict. ${doubtful ? 'If this is test data, all is well.' : CURE}`,
    path,
    line: numbers[0] ?? null,
    excused: doubtful,
  };
}
