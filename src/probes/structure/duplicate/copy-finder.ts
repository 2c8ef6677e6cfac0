import type { NewBlock, CodeFile } from './new-blocks.js';

/** New code that also stands elsewhere. */
export interface Copy {
  here: NewBlock;
  there: NewBlock;
  /** In lines of code. */
  length: number;
  /** How many copies the change did not write, and how many others it did. */
  existing: number;
  written: number;
}

/** Keeps the work linear in a file that repeats itself without end. */
const MOST_PLACES = 8;

/** Gathers the places where new blocks stand, one file at a time, and then joins them into copies. */
export class CopyFinder {
  readonly #places = new Map<string, { existing: NewBlock[]; written: NewBlock[] }>();
  readonly #firstKeys = new Set<string | undefined>();

  constructor(
    readonly blocks: readonly NewBlock[],
    readonly size: number,
  ) {
    for (const block of blocks) {
      this.#places.set(this.#textOf(block), { existing: [], written: [] });
      this.#firstKeys.add(block.file.lines[block.start]?.key);
    }
  }

  search(file: CodeFile): void {
    const lastSeen = new Map<object, number>();
    for (const [start, { key }] of file.lines.entries()) {
      const places = this.#firstKeys.has(key) && this.#places.get(this.#textOf({ file, start }));
      if (!places || start < (lastSeen.get(places) ?? -Infinity) + this.size) continue;
      lastSeen.set(places, start);
      const lines = file.lines.slice(start, start + this.size);
      const isWritten = lines.every(({ number, isLogic }) => !isLogic || file.added.has(number));
      const list = isWritten ? places.written : places.existing;
      if (list.length < MOST_PLACES) list.push({ file, start });
    }
  }

  /** A block that is added several times is one copy: the second, which points at the first or at older code. */
  copies(): Copy[] {
    const copies: Copy[] = [];
    const told = new Set<string>();
    for (const here of this.blocks) {
      const last = copies.at(-1);
      if (last?.here.file === here.file && here.start < last.here.start + last.length) continue;
      const copy = told.has(this.#textOf(here)) ? null : this.#longestCopy(here);
      if (copy === null) continue;
      copies.push(copy);
      for (let i = 0; i < copy.length; i++) told.add(this.#textOf({ file: here.file, start: here.start + i }));
    }
    return copies;
  }

  #longestCopy(here: NewBlock): Copy | null {
    const { existing = [], written = [] } = this.#places.get(this.#textOf(here)) ?? {};
    const own = written.findIndex(({ file, start }) => file === here.file && start > here.start - this.size);
    const matches = [...existing, ...written.slice(0, own < 0 ? undefined : own)]
      .map((there) => ({ there, length: commonLength(here, there) }))
      .filter(({ length }) => length >= this.size);
    const [best] = matches.toSorted((a, b) => b.length - a.length);
    if (best === undefined) return null;
    const isFull = (there: NewBlock): boolean => commonLength(here, there) >= best.length * 0.7;
    return { here, ...best, existing: existing.filter(isFull).length, written: written.filter(isFull).length };
  }

  #textOf({ file, start }: NewBlock): string {
    return file.lines
      .slice(start, start + this.size)
      .map(({ key }) => key)
      .join('\n');
  }
}

/** How far the two agree, while `here` is new and has not run into `there`. */
function commonLength(here: NewBlock, there: NewBlock): number {
  const most = here.file === there.file ? Math.abs(here.start - there.start) : Infinity;
  let length = 0;
  for (; length < most; length++) {
    const line = here.file.lines[here.start + length];
    if (line === undefined || line.key !== there.file.lines[there.start + length]?.key) break;
    if (line.isLogic && !here.file.added.has(line.number)) break;
  }
  return length;
}
