import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { brotliDecompressSync } from 'node:zlib';
import type * as TreeSitter from 'web-tree-sitter';
import type { Node, Tree } from 'web-tree-sitter';
import type { Language } from '../language.js';

export const MAX_CHARACTERS = 1_000_000;
export const MINIFIED = { characters: 5000, perLine: 250 };
/** Minified code is dense, so its tree takes several times the memory of other code of its size. */
export const MAX_MINIFIED_CHARACTERS = 200_000;
const TIMEOUT_MS = 5000;

const deadlines = new WeakMap<Tree, () => boolean>();
class TooSlow extends Error {}

/** For loops over nodes: in very deep code, asking each for its parent or descendants takes quadratic time. */
export function checkTime(node: Node): void {
  if (isPastDeadline(node)) throw new TooSlow();
}

export function isPastDeadline({ tree }: Node): boolean {
  return deadlines.get(tree)?.() ?? false;
}

export function isTooLarge(lines: readonly string[], mostMinified = MINIFIED.characters): boolean {
  const size = lines.reduce((sum, line) => sum + line.length + 1, 0);
  return size > MAX_CHARACTERS || (size > mostMinified && size / lines.length > MINIFIED.perLine);
}

/** Parses, calls `read`, and frees the tree, so `read` must keep no node. Null for a huge, minified or slow file. */
export async function withTree<Facts>(
  language: Language,
  lines: readonly string[],
  read: (root: Node) => Facts,
  timeoutMs = TIMEOUT_MS,
): Promise<Facts | null> {
  const code = language.code?.(lines) ?? lines;
  return isTooLarge(code) ? null : parseAndRead(language, code, read, timeoutMs);
}

/** Like `withTree`, for facts that hold in minified code too. */
export async function withTreeOfMinified<Facts>(
  language: Language,
  lines: readonly string[],
  read: (root: Node) => Facts,
): Promise<Facts | null> {
  const code = language.code?.(lines) ?? lines;
  return isTooLarge(code, MAX_MINIFIED_CHARACTERS) ? null : parseAndRead(language, code, read, TIMEOUT_MS);
}

async function parseAndRead<Facts>(
  language: Language,
  lines: readonly string[],
  read: (root: Node) => Facts,
  timeoutMs: number,
): Promise<Facts | null> {
  const parser = (await loadGrammar(language.grammar)).createParser();
  const isLate = startTimer(timeoutMs);
  let tree;
  try {
    tree = parser.parse(`${lines.join('\n')}\n`, null, { progressCallback: isLate });
    if (!tree) return null;
    deadlines.set(tree, isLate);
    return read(tree.rootNode);
  } catch (error) {
    if (error instanceof TooSlow) return null;
    throw error;
  } finally {
    tree?.delete();
    parser.delete();
  }
}

/** Counts processor time, so that a busy machine gives the same review. The clock is asked first because it is cheaper. */
function startTimer(limitMs: number): () => boolean {
  const [started, used] = [performance.now(), process.cpuUsage()];
  return () => performance.now() - started > limitMs && process.cpuUsage(used).user / 1000 > limitMs;
}

export interface Grammar {
  /** The caller deletes the parser. */
  createParser(): TreeSitter.Parser;
  /** Throws if the query does not fit the grammar. */
  createQuery(source: string): TreeSitter.Query;
}

let runtime: Promise<typeof TreeSitter> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

export function loadGrammar(file: string): Promise<Grammar> {
  const grammar = grammars.get(file) ?? load(file);
  grammars.set(file, grammar);
  return grammar;
}

async function load(file: string): Promise<Grammar> {
  const { Language, Parser, Query } = await (runtime ??= startRuntime());
  const language = Language.loadSync(compileGrammar(file, await readWasm('@vscode/tree-sitter-wasm/wasm', file)));
  return {
    createParser: () => new Parser().setLanguage(language),
    createQuery: (source) => new Query(language, source),
  };
}

/** Their lexers are so large that V8 takes 20 to 50 MB to optimise one, which it starts on after a few lines. */
const LARGE_LEXER = /-(c-sharp|ruby|php)\./;
/** All are on by default. V8 reads them as it compiles a module, so the parser itself is still optimised. */
const OPTIMISING = ['wasm-dynamic-tiering', 'wasm-tier-up', 'wasm-lazy-compilation'];

function compileGrammar(file: string, bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const flags = LARGE_LEXER.test(file) ? OPTIMISING : [];
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}

async function startRuntime(): Promise<typeof TreeSitter> {
  const treeSitter = await import('web-tree-sitter');
  await treeSitter.Parser.init({ wasmBinary: await readWasm('web-tree-sitter', 'web-tree-sitter.wasm') });
  return treeSitter;
}

/** The bundle keeps each file compressed beside its code; the source reads it from the package. */
async function readWasm(folder: string, file: string): Promise<Uint8Array<ArrayBuffer>> {
  const bundled = new URL(`${file}.br`, import.meta.url);
  const bytes = existsSync(bundled)
    ? brotliDecompressSync(await readFile(bundled))
    : await readFile(createRequire(import.meta.url).resolve(`${folder}/${file}`));
  // Under jest a Buffer is not an instance of the Uint8Array that tree-sitter checks for.
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}
