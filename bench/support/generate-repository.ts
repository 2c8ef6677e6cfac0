import { execFileSync } from 'node:child_process';
import { git, type Scratch } from './run-benchmark.js';

export interface Size {
  /** Source files in the tree. */
  files: number;
  /** How many of them the change edits. */
  changed: number;
  /** Commits after the first. In each ten, one is a fix and one is a revert. */
  commits: number;
}

const FILES_IN_FOLDER = 50;
const FUNCTIONS = 5;
const START_SECONDS = 1_500_000_000;

const folderOf = (file: number): string => `part${Math.floor(file / FILES_IN_FOLDER)}`;
const pathOf = (file: number): string => `src/${folderOf(file)}/module${file}.ts`;
const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** `edits` holds, for each function, the number of the commit that last wrote it. The imports form a tree. */
function sourceOf(file: number, edits: readonly number[]): string {
  const parent = (file - 1) >> 1;
  const head =
    file === 0
      ? 'const inner = Math.abs;\n'
      : `import { step${parent}_0 as inner } from '../${folderOf(parent)}/module${parent}.js';\n`;
  const functions = edits.map(
    (edit, i) => `
export function step${file}_${i}(input: number, limits: Record<string, number>): number {
  const limit${edit} = limits.ceiling${file}_${i} ?? ${edit};
  const scaled${edit} = inner(input * ${file + i}, limits);
  if (scaled${edit} > limit${edit}) throw new RangeError('Step ${file}.${i} is over limit ${edit}');
  return scaled${edit} + limits.offset${file}_${edit};
}
`,
  );
  return head + functions.join('');
}

function* commits({ files, changed, commits: count }: Size): Generator<string> {
  const tree = Array.from({ length: files }, () => Array.from({ length: FUNCTIONS }, () => 0));
  const editsOf = (file: number): number[] => tree[file] ?? [];
  const write = (file: number): string => `M 100644 inline ${pathOf(file)}\n${data(sourceOf(file, editsOf(file)))}`;
  const commit = (branch: string, n: number, message: string): string =>
    `commit refs/heads/${branch}\ncommitter Bench <bench@example.invalid> ${START_SECONDS + n * 600} +0000\n${data(message)}`;

  yield commit('main', 0, 'Start');
  for (let file = 0; file < files; file++) yield write(file);

  let last = { file: 0, slot: 0, before: 0, subject: '' };
  for (let n = 1; n <= count; n++) {
    if (n % 10 === 0) {
      editsOf(last.file)[last.slot] = last.before;
      yield commit('main', n, `Revert "${last.subject}"\n\nIt broke the limits.`) + write(last.file);
      continue;
    }
    // Hashed, so that every file gets fixes and reverts alike.
    const hash = Math.imul(n, 0x9e3779b1) >>> 8;
    const [file, slot] = [hash % files, Math.floor(hash / files) % FUNCTIONS];
    const subject = n % 10 === 5 ? `Fix a crash in step ${file}.${slot} (#${n})` : `Tune step ${file}.${slot} (#${n})`;
    last = { file, slot, before: editsOf(file)[slot] ?? 0, subject };
    editsOf(file)[slot] = n;
    yield commit('main', n, subject) + write(file);
  }

  // The change brings back what was last reverted, so the history probes have something to find.
  yield `reset refs/heads/pr\nfrom refs/heads/main\n\n${commit('pr', count + 1, 'Tune the limits')}`;
  for (let i = 0; i < changed; i++) {
    const file = (last.file + i) % files;
    editsOf(file)[last.slot] = i === 0 ? count - 1 : count + 1;
    yield write(file);
  }
}

/** A repository of TypeScript with the branches `main` and `pr`, and nothing checked out. */
export function generateRepository(scratch: Scratch, clone: string, size: Size): void {
  git(scratch, 'init', '--quiet', '--initial-branch=main', clone);
  const input = Buffer.concat(Array.from(commits(size), (text) => Buffer.from(text)));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: clone, env: scratch.env, input });
}
