import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cleanEnv, tempDir } from './temp-dir.js';

const SETTINGS = ['user.name=Test', 'user.email=test@example.invalid', 'maintenance.auto=false'].flatMap((setting) => [
  '-c',
  setting,
]);

const CONFIG = `[core]
\trepositoryformatversion = 0
\tfilemode = true
\tbare = false
\tlogallrefupdates = true
[uploadpack]
\tallowFilter = true
\tallowAnySHA1InWant = true
`;

/** A real git repository in a temporary folder. */
export class TestRepo {
  #clock = Date.UTC(2024, 0, 1) / 1000;

  constructor(public dir: string) {}

  git(...args) {
    return this.#run('git', [...SETTINGS, ...args]);
  }

  /** Runs several git commands from one shell, which starts a process much more cheaply than a Jest worker does. */
  gitAll(...commands: string[][]) {
    const words = commands.map((args) => ['git', ...SETTINGS, ...args]);
    let count = 0;
    const script = words.map((command) => command.map(() => `"\${${++count}}"`).join(' ')).join(' && ');
    return this.#run('sh', ['-c', script, 'sh', ...words.flat()]);
  }

  #run(program, args) {
    const date = `${(this.#clock += 3600)} +0000`;
    const env = cleanEnv({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    return execFileSync(program, args, { cwd: this.dir, env, encoding: 'utf8', stdio: 'pipe' }).trim();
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
    this.write(files).gitAll(['add', '--all', '--force'], ['commit', '--quiet', '--allow-empty', '--message', message]);
    return this.idOf('HEAD');
  }

  /** What a full ref's name, or HEAD, points to. Git is started only if the ref is not in a file of its own. */
  idOf(ref) {
    const file = join(this.dir, '.git', ref);
    if (!existsSync(file)) return this.git('rev-parse', ref);
    const text = readFileSync(file, 'utf8').trim();
    return text.startsWith('ref: ') ? this.idOf(text.slice('ref: '.length)) : text;
  }

  /** Starts a branch and switches to it. */
  branch(name, from = 'HEAD') {
    this.git('checkout', '--quiet', '-b', name, from);
    return this;
  }

  /** Commits on a side line, publishes it as `refs/pull/N/head` alone, as a fork's PR is, and returns to the branch. */
  pull(number, message, files, from = 'HEAD') {
    const current = this.gitAll(['branch', '--show-current'], ['checkout', '--quiet', '--detach', from]);
    const head = this.commit(message, files);
    this.gitAll(['update-ref', `refs/pull/${number}/head`, head], ['checkout', '--quiet', current]);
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
export function createRepo(files = { 'README.md': '# Test\n' } as object, dir = tempDir()) {
  const repo = new TestRepo(dir);
  // What `git init` writes, without its process and its sample hooks. The tests make thousands of repositories.
  for (const folder of ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags']) {
    mkdirSync(join(repo.dir, '.git', folder), { recursive: true });
  }
  repo.write({ '.git/HEAD': 'ref: refs/heads/main\n', '.git/config': CONFIG }).commit('Start', files);
  return repo;
}

/** Makes repositories by OWNER/NAME on one host, so that each can extend the others' files. */
export function createHost() {
  const dir = tempDir();
  return { dir, create: (name, files?) => createRepo(files, join(dir, name)) };
}

/** `count` distinct lines of code. */
export function linesOf(count, name = 'value') {
  return Array.from({ length: count }, (_, i) => `export const ${name}${i} = compute(${i});\n`).join('');
}
