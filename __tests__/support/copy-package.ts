import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepo } from './repo.js';
import { bundleDir, projectRoot } from './run-bundle.js';

/** A repository of the package as it would be released now: `dist/` is a fresh bundle. It has no remote. */
export function copyPackage() {
  const repo = createRepo();
  const { files } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  const others = [
    'package.json',
    'package-lock.json',
    'LICENSE',
    'README.md',
    '.gitattributes',
    '.gitignore',
    'scripts',
  ];
  for (const path of [...files, ...others]) {
    const source = path === 'dist' ? bundleDir() : join(projectRoot, path);
    if (existsSync(source)) cpSync(source, join(repo.dir, path), { recursive: true });
  }
  repo.commit('Release');
  return repo;
}
