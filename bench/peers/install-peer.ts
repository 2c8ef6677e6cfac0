import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/system/package.js';
import { runProcess } from '../../src/system/run-process.js';
import { lastWords } from '../support/measure.js';
import type { Peer } from './peers.js';

const PEERS_FOLDER = packagePath('.cache/peers');

/** Installs the peer once, from the user's own registries, and returns the folder of its programs. */
export async function installPeer(name: string, peer: Peer, python: string, signal: AbortSignal): Promise<string> {
  const folder = join(PEERS_FOLDER, `${name}-${peer.version}`);
  const bin = join(folder, peer.registry === 'npm' ? 'node_modules/.bin' : 'bin');
  const done = join(folder, 'installed');
  if (existsSync(done)) return bin;

  async function run(program: string, args: string[], cure = ''): Promise<void> {
    const { code, stdout, stderr } = await runProcess(program, args, { env: process.env, signal });
    if (code !== 0) throw new Error(`It was not installed. ${cure || lastWords({ stdout: String(stdout), stderr })}`);
  }

  console.error(`Installing ${peer.package} ${peer.version} in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  if (peer.registry === 'npm') {
    // No install script runs, because the network is still there.
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--save-exact'];
    await run('npm', ['install', ...flags, `${peer.package}@${peer.version}`]);
  } else {
    const cure = `It needs Python 3.12 or later, and ${python} is older. Name another with --python.`;
    await run(python, ['-c', 'import sys; sys.exit(sys.version_info < (3, 12))'], cure);
    await run(python, ['-m', 'venv', folder]);
    await run(join(bin, 'pip'), ['install', '--disable-pip-version-check', `${peer.package}==${peer.version}`]);
  }
  writeFileSync(done, '');
  return bin;
}
