import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeEngineHost, engineQuirks } from '../../../src/drive/actions/container/engine.js';
import { findProgram } from '../../../src/system/environment.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

export const ENGINE_TOOLS = ['podman', 'buildah', 'busybox'];
const PROGRAMS = [...ENGINE_TOOLS, 'runc', 'crun', 'conmon', 'newuidmap', 'newgidmap', 'git', 'bash', 'bwrap', 'rm'];
const FOR_COMPOSE = ['docker-compose', 'slirp4netns'];

export function isRunning(marker) {
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').some((pid) => commandOf(pid).includes(marker));
}

/** podman and buildah with storage of their own, no registry that they may reach, and no docker on PATH. */
export function privateEngine(driver = 'vfs') {
  const dir = tempDir();
  const at = (name) => join(dir, name);
  for (const name of ['bin', 'xdg']) mkdirSync(at(name), { mode: 0o700 });
  for (const name of [...PROGRAMS, ...FOR_COMPOSE]) {
    const program = findProgram(name, process.env);
    if (program) symlinkSync(program, at(`bin/${name}`));
  }
  const options = driver === 'overlay' ? '[storage.options.overlay]\nskip_mount_home="true"\n' : '';
  const places = `graphroot="${at('graph')}"\nrootless_storage_path="${at('graph')}"\nrunroot="${at('run')}"`;
  writeFileSync(at('storage.conf'), `[storage]\ndriver="${driver}"\n${places}\n${options}`);
  const blocked = ['docker.io', 'localhost'].map((name) => `[[registry]]\nlocation="${name}"\nblocked=true\n`);
  writeFileSync(at('registries.conf'), `unqualified-search-registries=[]\n${blocked.join('')}`);
  writeFileSync(
    at('containers.conf'),
    `[engine]\ntmp_dir="${at('tmp')}"\n[network]\nnetwork_config_dir="${at('networks')}"\n`,
  );
  const env = cleanEnv({
    PATH: at('bin'),
    XDG_RUNTIME_DIR: at('xdg'),
    CONTAINERS_STORAGE_CONF: at('storage.conf'),
    CONTAINERS_REGISTRIES_CONF: at('registries.conf'),
    CONTAINERS_CONF: at('containers.conf'),
  });
  const tool = (name, ...args) => {
    const flags = engineQuirks(name, describeEngineHost(env)).global;
    return execFileSync(at(`bin/${name}`), [...flags, ...args], { env, encoding: 'utf8', stdio: 'pipe' }).trim();
  };
  const podman = (...args) => tool('podman', ...args);
  const importTar = (tar, name, ...changes) =>
    podman('import', ...changes.flatMap((one) => ['--change', one]), tar, name);

  function importBusybox(name, ...changes) {
    const [root, tar] = [tempDir(), join(tempDir(), 'base.tar')];
    cpSync(findProgram('busybox', process.env), join(root, 'bin/busybox'), { dereference: true });
    for (const applet of ['sh', 'cat', 'echo', 'env', 'ls', 'sleep', 'test', 'touch']) {
      symlinkSync('busybox', join(root, 'bin', applet));
    }
    execFileSync('tar', ['-cf', tar, '-C', root, '.']);
    return importTar(tar, name, 'ENV PATH=/bin', ...changes);
  }

  /** For a user other than root, podman leaves files of other owners, and a process that holds their namespace. */
  function close() {
    podman('rm', '--all', '--force', '--time=0');
    tool('buildah', 'rm', '--all');
    if (process.getuid() !== 0) podman('unshare', 'rm', '-rf', at('graph'));
    for (const file of [at('tmp/pause.pid'), at('xdg/libpod/tmp/pause.pid')].filter(existsSync)) {
      process.kill(Number(readFileSync(file, 'utf8')), 'SIGKILL');
    }
  }
  return {
    env,
    podman,
    importTar,
    importBusybox,
    close,
    containers: () => podman('ps', '--all', '--external', '--quiet'),
  };
}
