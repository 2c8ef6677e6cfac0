import { setFlagsFromString } from 'node:v8';

const SMALL = '--semi-space-growth-factor=1 --heap-growing-percent=30';
const USUAL = '--semi-space-growth-factor=2 --heap-growing-percent=0';

let isSmall = false;

/** Left alone, V8 answers the garbage from git's output with 40 to 70 MB more heap, which buys no measurable time. */
export function keepHeapSmall(): void {
  setFlagsFromString(SMALL);
  isSmall = true;
}

/** For loading Node's own modules. V8 refuses their precompiled code unless its flags are as they were at the start. */
export async function withUsualHeap<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  if (!isSmall) return load();
  setFlagsFromString(USUAL);
  return load().finally(keepHeapSmall);
}
