import { estimateTokens } from '../../models/index.js';

/** A changed file's diff, or a part of one. */
export interface Piece {
  path: string;
  heading: string;
  lines: string[];
}

const TEST_FOLDER = /(^|\/)(__tests?__|tests?|specs?|src|lib|main)(?=\/)/g;
const TEST_AFFIX = /^test_|[._-](test|spec)s?$|(?<=[a-z])Tests?$/;
const CONTINUED = ' (continued)';

export function pieceText({ heading, lines }: Piece): string {
  return [`## ${heading}`, ...lines].join('\n');
}

/**
 * Packs pieces into groups of at most `room` tokens. A test stays beside the code that it is named after, and a folder
 * is divided only if it does not fit in a group. Nothing is left out: a file that is too large is cut into parts.
 */
export function packPieces(pieces: readonly Piece[], room: number): Piece[][] {
  if (sizeOf(pieces) <= room) return [[...pieces]];
  const folders = new Map<string, Piece[]>();
  for (const piece of pieces.toSorted((a, b) => compare(kinship(a.path), kinship(b.path)))) {
    const [folder] = kinship(piece.path);
    const parts = folders.get(folder) ?? [];
    for (const part of divide(piece, room)) parts.push(part);
    folders.set(folder, parts);
  }
  const units = [...folders.values()].flatMap((all) => (sizeOf(all) <= room ? [all] : all.map((piece) => [piece])));
  return fill(units, sizeOf, room).map((group) => group.flat());
}

/** The folder and the name, without what tells a test from its subject. */
function kinship(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf('/') + 1;
  const name = path.slice(at).replace(/\.\w+$/, '');
  return [path.slice(0, at).replace(TEST_FOLDER, '').replace(/^\//, ''), name.replace(TEST_AFFIX, '')];
}

function compare(a: readonly string[], b: readonly string[]): number {
  const [one, other] = [a.join('\0'), b.join('\0')];
  return one < other ? -1 : Number(one > other);
}

function divide(piece: Piece, room: number): Piece[] {
  if (sizeOf([piece]) <= room) return [piece];
  const heading = piece.heading.endsWith(CONTINUED) ? piece.heading : piece.heading + CONTINUED;
  const left = Math.max(20, room - sizeOf([{ ...piece, heading, lines: [] }]));
  // A character is at most one token, as they are estimated.
  const lines = piece.lines.flatMap((line) => (lineSize(line) <= left ? line : fold(line, left - 4)));
  return fill(lines, lineSize, left).map((part, i) => ({
    ...piece,
    heading: i ? heading : piece.heading,
    lines: part,
  }));
}

function fold(line: string, length: number): string[] {
  const count = Math.ceil(line.length / length);
  return Array.from({ length: count }, (_, i) => (i ? '… | ' : '') + line.slice(i * length, (i + 1) * length));
}

function fill<Item>(items: readonly Item[], size: (item: Item) => number, room: number): Item[][] {
  const groups: Item[][] = [];
  let used = Infinity;
  for (const item of items) {
    if (used + size(item) > room) {
      groups.push([]);
      used = 0;
    }
    groups.at(-1)?.push(item);
    used += size(item);
  }
  return groups;
}

function lineSize(line: string): number {
  return estimateTokens(`${line}\n`);
}

function sizeOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, piece) => sum + estimateTokens(`${pieceText(piece)}\n\n`), 0);
}
