// Builds the bundle: the command line, the Action and the library.
//   node scripts/bundle.mjs            writes dist/
//   node scripts/bundle.mjs --out DIR  writes DIR
//   node scripts/bundle.mjs --no-types leaves out the library's type declarations, which take most of the time
//   node scripts/bundle.mjs --check    fails if dist/ is not what the source builds
import { chmodSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { build } from 'esbuild';

const MAX_BYTES = 10_000_000;
const GRAMMARS = 'node_modules/@vscode/tree-sitter-wasm/wasm';
const RUNTIME = 'node_modules/web-tree-sitter/web-tree-sitter.wasm';
const root = fileURLToPath(new URL('..', import.meta.url));

/** The licence of every package whose code is in the bundle, and of every grammar. */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const grammars = new Set(inputs.filter((input) => input.startsWith(GRAMMARS)).map(grammarOf));
  const entries = [...[...folders].map(packageLicence), ...[...grammars].map(grammarLicence)];
  return Buffer.from(entries.sort().join(`\n${'-'.repeat(80)}\n\n`));
}

function packageLicence(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
  const files = readdirSync(join(root, folder)).filter((entry) => /^(licen[sc]e|notice)/i.test(entry));
  const text = files.sort().map((file) => readFileSync(join(root, folder, file), 'utf8').trim());
  const missing = `The package holds no licence text. See ${repository?.url ?? repository}`;
  return `${name} ${version} (${license})\n\n${text.join('\n\n') || missing}\n`;
}

/** TSX is a part of tree-sitter-typescript. */
function grammarOf(path) {
  return basename(path, '.wasm').replace(/-tsx$/, '-typescript');
}

/** The package that compiles the grammars leaves out their authors' notices. */
function grammarLicence(name) {
  const file = `scripts/licences/${name}.txt`;
  if (!existsSync(join(root, file))) fail(`${file} is missing. Copy the LICENSE of the npm package ${name} there.`);
  return `${name} (grammar)\n\n${readFileSync(join(root, file), 'utf8').trim()}\n`;
}

/** Tree-sitter, and each grammar that the code names. */
function wasmPaths(outputFiles) {
  const named = new Set(outputFiles.flatMap(({ text }) => text.match(/\btree-sitter-[\w-]+\.wasm\b/g) ?? []));
  return [RUNTIME, ...[...named].map((name) => `${GRAMMARS}/${name}`)];
}

/** A higher quality saves little and takes many times as long. */
function compress(path) {
  return brotliCompressSync(readFileSync(join(root, path)), { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } });
}

async function bundle() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { cli: 'src/cli/main.ts', action: 'src/action/main.ts', index: 'src/index.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    minify: true,
    // Error classes are told apart by name, in the SDKs too.
    keepNames: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    legalComments: 'none',
    write: false,
    metafile: true,
    // CommonJS dependencies call `require` for Node's own modules.
    banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
  });
  const files = new Map(outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents)]));
  const wasm = wasmPaths(outputFiles);
  for (const path of wasm) files.set(`${basename(path)}.br`, compress(path));
  return files.set('licences.txt', licences([...Object.keys(metafile.inputs), ...wasm]));
}

function write(files, folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
  chmodSync(join(folder, 'cli.js'), 0o755);
}

/** Versions of Node may compress the same content to different bytes. */
function sameContent(name, built, stored) {
  if (built.equals(stored)) return true;
  try {
    return name.endsWith('.br') && brotliDecompressSync(built).equals(brotliDecompressSync(stored));
  } catch {
    return false;
  }
}

function differences(files, folder) {
  const present = existsSync(folder) ? readdirSync(folder) : [];
  const same = (name) =>
    present.includes(name) && files.has(name) && sameContent(name, files.get(name), readFileSync(join(folder, name)));
  return [...new Set([...present, ...files.keys()])].filter((name) => !same(name));
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const { values } = parseArgs({
  options: { check: { type: 'boolean' }, out: { type: 'string' }, 'no-types': { type: 'boolean' } },
});
const folder = values.out ? resolve(values.out) : join(root, 'dist');
const files = await bundle();
if (!values['no-types']) files.set('index.d.ts', (await import('./declarations.mjs')).declarations(root));
const size = [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);
if (size > MAX_BYTES) fail(`The bundle is ${size} bytes, over its limit of ${MAX_BYTES}. Drop or shrink a dependency.`);
if (values.check) {
  const stale = differences(files, folder);
  if (stale.length > 0)
    fail(`dist/ does not match the source (${stale.join(', ')}). Run \`npm run bundle\` and commit it.`);
} else {
  write(files, folder);
}
