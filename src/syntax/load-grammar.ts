import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { brotliDecompressSync } from 'node:zlib';
import type * as TreeSitter from 'web-tree-sitter';

export interface Grammar {
  /** The caller deletes the parser. */
  createParser(): TreeSitter.Parser;
}

let runtime: Promise<typeof TreeSitter> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

export function loadGrammar(file: string): Promise<Grammar> {
  const grammar = grammars.get(file) ?? load(file);
  grammars.set(file, grammar);
  return grammar;
}

async function load(file: string): Promise<Grammar> {
  const { Language, Parser } = await (runtime ??= startRuntime());
  const language = await Language.load(await readWasm('@vscode/tree-sitter-wasm/wasm', file));
  return { createParser: () => new Parser().setLanguage(language) };
}

async function startRuntime(): Promise<typeof TreeSitter> {
  const treeSitter = await import('web-tree-sitter');
  await treeSitter.Parser.init({ wasmBinary: await readWasm('web-tree-sitter', 'web-tree-sitter.wasm') });
  return treeSitter;
}

/** The bundle keeps each file compressed beside its code; the source reads it from the package. */
async function readWasm(folder: string, file: string): Promise<Uint8Array> {
  const bundled = new URL(`${file}.br`, import.meta.url);
  const bytes = existsSync(bundled)
    ? brotliDecompressSync(await readFile(bundled))
    : await readFile(createRequire(import.meta.url).resolve(`${folder}/${file}`));
  // Under jest a Buffer is not an instance of the Uint8Array that tree-sitter checks for.
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}
