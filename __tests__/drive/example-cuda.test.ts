// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { tempDir } from '../support/temp-dir.js';
import { EXAMPLE, driveJson, exampleRepo } from './actions/example-repo.js';
import { privateEngine } from './actions/private-engine.js';

const toolkit = process.env.REVIEW_SWARM_CUDA_HOME;
const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1e8 });

/** The files of these installed Debian packages, and of all that they depend on. */
function filesOfPackages(...wanted) {
  const listing = output(
    'dpkg-query',
    '--show',
    '--showformat=${db:Status-Status}|${Package}|${Depends},${Pre-Depends}\n',
  );
  const rows = listing.split('\n').map((row) => /^installed\|(.*?)\|(.*)/.exec(row));
  const needs = new Map(
    rows.filter(Boolean).map(([, name, list]) => [name, list.match(/(?<=^|[,|] ?)[\w.+-]+/g) ?? []]),
  );
  const packages = new Set(wanted);
  for (const name of packages) for (const next of needs.get(name)) if (needs.has(next)) packages.add(next);
  const paths = output('dpkg', '--listfiles', ...packages).split('\n');
  return paths
    .filter((path) => path.startsWith('/') && !/^\/(\.$|usr\/share\/)/.test(path) && existsSync(path))
    .map((path) => join(realpathSync(dirname(path)), basename(path)));
}

/** This machine's g++ and shell, with the toolkit where NVIDIA's images have it. */
function standInBase() {
  const tar = join(tempDir(), 'base.tar');
  const links = ['/bin', '/lib', '/lib64'].filter((path) => existsSync(path));
  const input = [...new Set([...links, '/tmp', '/usr/local/bin', ...filesOfPackages('g++', 'dash')])].join('\n');
  execFileSync('tar', ['-cf', tar, '--no-recursion', '--files-from=-'], { input, stdio: 'pipe' });
  // conda's toolkit brings a compiler of its own, which NVIDIA's does not have.
  const rest = ['--exclude=*-conda-*', '--transform=flags=rh;s,^,usr/local/cuda/,', 'bin', 'nvvm', 'targets'];
  output('tar', '-rf', tar, '-C', toolkit, ...rest);
  return tar;
}

(toolkit ? test : test.skip)(
  "the example's CUDA image holds code for sm_89 (needs REVIEW_SWARM_CUDA_HOME, with nvcc and cuobjdump)",
  async () => {
    const engine = privateEngine('overlay');
    try {
      const name = 'docker.io/nvidia/cuda:13.0.2-devel-ubuntu24.04';
      engine.importTar(standInBase(), name, 'ENV PATH=/usr/local/cuda/bin:/usr/bin');
      const result = await driveJson(exampleRepo(), ['run', `${EXAMPLE}/cuda.yaml`], engine.env);
      expect(result).toMatchObject({ code: 0, report: { reason: null } });
      expect(result.report.steps.map((step) => step.output)).toEqual([
        expect.stringMatching(/saxpy\S*\.sm_89\.cubin/),
        expect.stringContaining('compiled, not run'),
      ]);
    } finally {
      engine.close();
    }
  },
  900_000,
);
