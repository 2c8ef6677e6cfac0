import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { changeOf } from '../support/read-change.js';

/** A hash of every file of the work tree and the git folder, apart from the review's own. */
export function fingerprint({ dir }) {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/(^|\/)review-swarm\//.test(path) && lstatSync(join(dir, path)).isFile(),
  );
  const hash = (path) =>
    createHash('sha256')
      .update(readFileSync(join(dir, path)))
      .digest('hex');
  return Object.fromEntries(paths.map((path) => [path, hash(path)]));
}

export const pathsOf = ({ change }) => change.files.map((file) => file.path);

export const local = (repo, options = {}, env?) => changeOf(repo, { kind: 'local', ...options }, env);

export const pullRef = (repo, pr, options = {}) => changeOf(repo, { kind: 'pull-ref', pr, ...options });

export function hosted(repo, origin, headSha, options = {}) {
  const refs = { headRef: 'refs/pull/7/head', baseRef: 'refs/heads/main' };
  const about = { pr: 7, title: 'Title', description: 'Text', remote: { url: origin.url } };
  return changeOf(repo, { kind: 'hosted', headSha, ...refs, ...about, ...options });
}
