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
  const entries = [
    ...[...folders].map(String).sort().map(readPackage).map(packageLicence),
    ...[...grammars].map(grammarLicence),
  ];
  return Buffer.from(entries.sort().join(`\n${'-'.repeat(80)}\n\n`));
}

function readPackage(folder) {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
  const read = (pattern) =>
    readdirSync(join(root, folder))
      .filter((entry) => pattern.test(entry))
      .sort()
      .map((file) => readFileSync(join(root, folder, file), 'utf8').trim())
      .join('\n\n');
  const inReadme = /^#* *Licen[sc]e\n[-=\n]*([^]*?Copyright[^]*)/im.exec(read(/^readme\.md$/i))?.[1];
  return {
    name,
    version,
    license,
    source: repository?.url ?? repository,
    text: read(/^(licen[sc]e|notice)/i) || inReadme,
  };
}

/** Some of AWS's packages leave out the text that the others from their repository hold. */
function packageLicence({ name, version, license, source, text }, _, all) {
  const sibling = all.find((other) => other.text && other.source === source && other.license === license);
  const missing = `The package holds no licence text. See ${source}`;
  return `${name} ${version} (${license})\n\n${text ?? sibling?.text ?? missing}\n`;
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

/** AWS's packages name their CommonJS build first. From that, no unused code can be dropped, and no part loaded later. */
const awsAsModules = {
  name: 'aws-as-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^@(aws|aws-sdk|aws-crypto|smithy)\// }, async ({ path, pluginData, ...from }) => {
      if (pluginData) return undefined;
      const found = await bundler.resolve(path, { kind: from.kind, resolveDir: from.resolveDir, pluginData: true });
      const asModule = found.path.replace(/([\\/])dist-cjs\b/, '$1dist-es');
      return {
        errors: found.errors,
        sideEffects: found.sideEffects,
        path: existsSync(asModule) ? asModule : found.path,
      };
    });
  },
};

/** `import()` of a CommonJS package gives only `default` in a split bundle. Google's HTTP client asks this one for a name. */
const proxyAgentByName = {
  name: 'proxy-agent-by-name',
  setup(bundler) {
    bundler.onResolve({ filter: /^https-proxy-agent$/ }, ({ path, kind, resolveDir }) =>
      kind === 'dynamic-import' ? { path, namespace: 'by-name', pluginData: resolveDir } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'by-name' }, ({ path, pluginData }) => ({
      contents: `export { HttpsProxyAgent } from '${path}';`,
      resolveDir: pluginData,
    }));
  },
};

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
    // On Node 20 AWS's clients print advice about their later versions, which a user of the bundle cannot install.
    define: { 'process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED': '"true"' },
    plugins: [awsAsModules, proxyAgentByName],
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
