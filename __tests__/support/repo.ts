import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cleanEnv, tempDir } from './temp-dir.js';

/** A real git repository in a temporary folder. */
export class TestRepo {
  #clock = Date.UTC(2024, 0, 1) / 1000;

  constructor(public dir: string) {}

  git(...args) {
    const date = `${(this.#clock += 3600)} +0000`;
    const env = cleanEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], { cwd: this.dir, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Values: text or bytes; `null` deletes; `{ link }` is a symlink; `{ executable }` is a script's text. */
  write(files) {
    for (const [path, value] of Object.entries<any>(files)) {
      const full = join(this.dir, path);
      rmSync(full, { recursive: true, force: true });
      if (value === null) continue;
      mkdirSync(dirname(full), { recursive: true });
      if (typeof value.link === 'string') symlinkSync(value.link, full);
      else writeFileSync(full, value.executable ?? value);
      if (value.executable) chmodSync(full, 0o755);
    }
    return this;
  }

  commit(message, files = {}) {
    this.write(files).git('add', '--all', '--force');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Starts a branch and switches to it. */
  branch(name, from = 'HEAD') {
    this.git('checkout', '--quiet', '-b', name, from);
    return this;
  }

  /** Commits on a side line, publishes it as `refs/pull/N/head` alone, as a fork's PR is, and returns to the branch. */
  pull(number, message, files, from = 'HEAD') {
    const current = this.git('branch', '--show-current');
    this.git('checkout', '--quiet', '--detach', from);
    const head = this.commit(message, files);
    this.git('update-ref', `refs/pull/${number}/head`, head);
    this.git('checkout', '--quiet', current);
    return head;
  }

  get url() {
    return `file://${this.dir}`;
  }

  clone(...flags) {
    const copy = new TestRepo(tempDir());
    copy.git('clone', '--quiet', ...flags, this.url, '.');
    return copy;
  }
}

/** A repository on `main` with one commit. Like GitHub, it serves partial clones and commits asked for by id. */
export function createRepo(files = { 'README.md': '# Test\n' } as object) {
  const repo = new TestRepo(tempDir());
  repo.git('init', '--quiet', '--initial-branch=main');
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  repo.commit('Start', files);
  return repo;
}

/** `count` distinct lines of code. */
export function linesOf(count, name = 'value') {
  return Array.from({ length: count }, (_, i) => `export const ${name}${i} = compute(${i});\n`).join('');
}
