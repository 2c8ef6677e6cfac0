// Writes schemas/, and the marked regions of the manual, from the code's own tables.
//   node scripts/generate.mjs          writes them
//   node scripts/generate.mjs --check  fails if they are not what the code gives
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { format, resolveConfig } from 'prettier';
import { fillRegions } from './generate/fill-regions.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null);

/** Node 20 cannot import TypeScript. The bundle is inside the package so that it finds node_modules and lenses/. */
async function describeProduct() {
  mkdirSync(join(root, '.cache'), { recursive: true });
  const folder = mkdtempSync(join(root, '.cache', 'generate-'));
  const outfile = join(folder, 'describe.mjs');
  try {
    const entryPoints = [join(root, 'scripts/generate/describe.mjs')];
    await build({ entryPoints, outfile, bundle: true, packages: 'external', format: 'esm', platform: 'node' });
    return await (await import(pathToFileURL(outfile).href)).describe(read);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const { schemas, tables } = await describeProduct();
const pages = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => [`docs/${name}`, read(`docs/${name}`)]);
const files = [
  ...Object.entries(schemas).map(([name, schema]) => [`schemas/${name}.json`, JSON.stringify(schema)]),
  ...fillRegions(pages, tables),
];

const stale = [];
for (const [path, text] of files) {
  const filepath = join(root, path);
  const formatted = await format(text, { ...(await resolveConfig(filepath)), filepath });
  if (formatted === read(path)) continue;
  stale.push(path);
  if (!values.check) writeFileSync(filepath, formatted);
}
if (values.check && stale.length > 0) {
  console.error(`These do not match the code: ${stale.join(', ')}. Run \`npm run docs\` and commit them.`);
  process.exit(1);
}
