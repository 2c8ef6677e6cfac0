/** The sentence for a name that is not one of `known`: the nearest valid name, then all of them. */
export function unknownName(kind: string, name: string, known: readonly string[]): string {
  const guess = nearest(name, known);
  return `Unknown ${kind} "${name}".${guess ? ` Did you mean "${guess}"?` : ''} Known: ${known.join(', ')}.`;
}

export function nearest(name: string, known: readonly string[]): string | undefined {
  const wanted = name.slice(0, 200).normalize('NFKC').toLowerCase();
  const [best] = known
    .map((candidate) => ({ candidate, distance: distanceTo(wanted, candidate.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return best && best.distance <= Math.max(2, wanted.length / 2.5) ? best.candidate : undefined;
}

function distanceTo(wanted: string, candidate: string): number {
  const distance = editDistance(wanted, candidate);
  return wanted.length > 3 && candidate.includes(wanted) ? Math.min(distance, 2) : distance;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
