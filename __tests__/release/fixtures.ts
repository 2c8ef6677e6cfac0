import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startGitHub } from '../support/github-server.js';
import { TestRepo } from '../support/repo.js';
import { projectRoot } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';

const RELEASES = join(projectRoot, '__tests__/release');
/** Stands in a fixture for the path of the repository that it was written in. */
const REPOSITORY = '/REPOSITORY';
const GITHUB_LISTS = ['comments', 'reviews', 'reviewComments', 'statuses'];

export const releaseNames = () => readdirSync(RELEASES).filter((name) => /^v\d+$/.test(name));
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export function filesIn(dir) {
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => statSync(join(dir, name)).isFile()).sort();
}

/** The folder of one release. The recorder saves to it, and the scenarios restore from it. */
export class Fixtures {
  constructor(public name) {}

  path(file = '') {
    return join(RELEASES, this.name, file);
  }

  text(file) {
    return readFileSync(this.path(file), 'utf8');
  }

  /** With a `repo`, the paths in it are that repository's. */
  json(file, repo?) {
    return JSON.parse(this.text(file).replaceAll(REPOSITORY, repo?.dir ?? REPOSITORY));
  }

  /** Text is saved as it is, less the path of `repo` and the ports of loopback servers. */
  save(file, content, repo?) {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    const portable = text.replaceAll(repo?.dir ?? REPOSITORY, REPOSITORY).replace(/(127\.0\.0\.1):\d+/g, '$1');
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), portable);
  }

  saveFolder(folder, repo, from) {
    for (const file of filesIn(join(repo.dir, from))) {
      this.save(join(folder, file), readFileSync(join(repo.dir, from, file), 'utf8'), repo);
    }
  }

  restoreFolder(folder, repo, to) {
    for (const file of filesIn(this.path(folder))) {
      repo.write({ [join(to, file)]: this.text(join(folder, file)).replaceAll(REPOSITORY, repo.dir) });
    }
  }

  saveRepo(file, repo) {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    repo.git('bundle', 'create', this.path(file), '--all');
  }

  /** It has every ref of the bundle, and `main` checked out. */
  restoreRepo(file) {
    const repo = new TestRepo(tempDir());
    repo.git('init', '--quiet', '--initial-branch=main', '--template=');
    repo.git('fetch', '--quiet', '--update-head-ok', '--no-auto-gc', this.path(file), 'refs/*:refs/*');
    repo.git('reset', '--quiet', '--hard');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
    return repo;
  }

  saveGitHub(file, github) {
    const lists = Object.fromEntries(GITHUB_LISTS.map((name) => [name, github[name]]));
    this.save(file, { issues: [...github.issues.values()], ...lists });
  }

  async restoreGitHub(file, repo) {
    const github = await startGitHub({ repo });
    const saved = this.json(file);
    for (const issue of saved.issues) github.addIssue(issue.number, issue);
    for (const name of GITHUB_LISTS) github[name].push(...saved[name]);
    // The server's ids follow its clock, which must not repeat one that is taken.
    const entries = GITHUB_LISTS.flatMap((name) => saved[name]);
    const last = Math.max(0, ...entries.map((entry) => Date.parse(entry.updated_at ?? entry.created_at)));
    while (Date.parse(github.tick()) < last);
    return github;
  }
}
