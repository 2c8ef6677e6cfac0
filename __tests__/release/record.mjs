// Records what a release offers and stores, by running the bundle that its checkout has in dist/.
//
//   node __tests__/release/record.mjs CHECKOUT v2
//
// First copy the last release's samples/ to v2/samples/, and add the keys that are new: those files are the recorder's
// input, and all else in the folder is replaced. Once a release is out, its folder never changes.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
const [checkout, name = ''] = process.argv.slice(2);

function fail(message) {
  console.error(message);
  process.exit(2);
}

if (!/^v\d+$/.test(name)) fail('Usage: node __tests__/release/record.mjs CHECKOUT vN');
if (!existsSync(join(checkout, 'dist/cli.js'))) fail(`${checkout} has no dist/cli.js. Name a checkout of the release.`);
if (!existsSync(join(here, name, 'samples'))) fail(`Copy the last release's samples/ to ${join(here, name)} first.`);

const jest = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];
const { status } = spawnSync(process.execPath, [...jest, '--testMatch', '**/__tests__/release/record/record.ts'], {
  cwd: join(here, '../..'),
  env: { ...process.env, RELEASE_CHECKOUT: resolve(checkout), RELEASE_NAME: name },
  stdio: 'inherit',
});
process.exit(status ?? 1);
