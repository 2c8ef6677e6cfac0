// Runs a benchmark that is written in TypeScript.
//   node bench/run.mjs NAME [ARGUMENT...]
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const folder = fileURLToPath(new URL('.', import.meta.url));
const known = readdirSync(folder).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const [name] = process.argv.splice(2, 1);
if (!known.includes(name)) {
  console.error(`Usage: node bench/run.mjs NAME [ARGUMENT...], where NAME is one of: ${known.join(', ')}.`);
  process.exit(2);
}

const outfile = join(folder, '..', '.cache', 'bench', `${name}.mjs`);
await build({
  entryPoints: [join(folder, `${name}.ts`)],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
await import(pathToFileURL(outfile).href);
