import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { type Environment, pathFolders } from '../../system/index.js';
import { isWithin, realPathOf } from '../paths.js';
import { CERTIFICATE_VARIABLES } from '../variables.js';
import { findToolchains, toolchainRoots } from './toolchains.js';

export type Mount =
  | { kind: 'read' | 'write' | 'temporary' | 'hide-folder' | 'hide-file'; path: string }
  | { kind: 'link'; path: string; target: string }
  /** Shows the host's folder `source` at `path`, writable. */
  | { kind: 'alias'; path: string; source: string };

/** bubblewrap's arguments for these mounts: outer ones first, and none that would change nothing. */
export function mountArguments(mounts: readonly Mount[]): string[] {
  const made: Mount[] = [];
  for (const mount of mounts.toSorted((a, b) => a.path.length - b.path.length)) {
    const around = made.findLast((outer) => isWithin(outer.path, mount.path));
    if (isNeeded(mount, around)) made.push(mount);
  }
  const covers = made.filter(({ kind }) => kind === 'hide-folder');
  const sealed = covers.filter((cover) => made.findLast(({ path }) => path === cover.path) === cover);
  return [
    ...made.flatMap(argumentsOf),
    ...['/', ...sealed.map(({ path }) => path)].flatMap((path) => ['--remount-ro', path]),
  ];
}

function isNeeded({ kind }: Mount, around: Mount | undefined): boolean {
  if (kind === 'hide-file' || kind === 'hide-folder') return around?.kind === 'read';
  // Under a writable folder, a step could turn the path into a link, and so choose what the next command is shown.
  if (kind === 'read') return !around || !['read', 'write', 'link', 'alias'].includes(around.kind);
  return kind !== 'write' || around?.kind !== 'write';
}

function argumentsOf(mount: Mount): string[] {
  const { path } = mount;
  if (mount.kind === 'link') return ['--symlink', mount.target, path];
  if (mount.kind === 'alias') return ['--bind', mount.source, path];
  return {
    read: ['--ro-bind-try', path, path],
    write: ['--bind', path, path],
    temporary: ['--tmpfs', path],
    'hide-folder': ['--tmpfs', path],
    'hide-file': ['--dev-bind', '/dev/null', path],
  }[mount.kind];
}

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store', '/gnu/store'];
const HARDWARE = ['/sys/devices/system/cpu', '/sys/fs/cgroup'];
/** Only these parts of /etc are shown. The runner may be root, who could read all of it. */
const ETC = `
  alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group os-release debian_version localtime timezone
  locale.alias mime.types magic terminfo fonts hosts host.conf resolv.conf nsswitch.conf gai.conf services protocols
  ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf
  pki/ca-trust crypto-policies maven/m2.conf maven/logging`;
/** Debian keeps a part of these runtimes in /etc. */
const ETC_RUNTIMES = /^(java-\d+-openjdk|python3[.\d]*|perl|R)$/;
/** Where an installation keeps logins for its package registry. */
const PRIVATE_PARTS = `
  .git .env .npmrc etc/npmrc local/etc/npmrc .condarc condarc .condarc.d condarc.d .mambarc conda-meta/state pip.conf
  credentials credentials.toml`;

/** What every sandbox shows of this machine: the system and the toolchains, read-only, less their credentials. */
export function hostView(env: Environment): Mount[] {
  const home = realPathOf(env.HOME || homedir()) ?? '/nonexistent';
  const links = SYSTEM.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  const etc = [...wordsOf(ETC), ...readdirSync('/etc').filter((name) => ETC_RUNTIMES.test(name))];
  const certificates = CERTIFICATE_VARIABLES.map((name) => env[name] ?? '').filter((path) => isAbsolute(path));
  // A careless PATH must not open one of these whole.
  const closed = [home, join(home, '.local'), join(home, '.config'), tmpdir(), '/tmp', '/etc', '/run', '/var'];
  const toolchains = [...findToolchains(pathFolders(env), home), ...toolchainRoots(env).paths, ...certificates]
    .flatMap((path) => {
      const real = realPathOf(path);
      return real && !closed.some((folder) => isWithin(real, folder)) ? [resolve(path), real] : [];
    })
    .filter((path) => !SYSTEM.some((folder) => isWithin(folder, path)));
  const shown = [...SYSTEM, ...HARDWARE, ...etc.map((name) => `/etc/${name}`), ...toolchains];
  const hidden = ['/usr', ...toolchains].flatMap(privatePartsOf);
  return [
    ...links.map((path): Mount => ({ kind: 'link', path, target: readlinkSync(path) })),
    ...shown.filter((path) => !links.includes(path) && realPathOf(path)).map((path): Mount => ({ kind: 'read', path })),
    ...[home, ...hidden].flatMap(hide),
  ];
}

/** A part behind a link lies somewhere else, and bubblewrap cannot mount through a link that leads out of its view. */
function privatePartsOf(root: string): string[] {
  const real = realPathOf(root) ?? root;
  const present = wordsOf(PRIVATE_PARTS).filter((part) => realPathOf(join(real, part)) === join(real, part));
  return present.map((part) => join(root, part));
}

/** The mount that covers a file or folder with an empty one, if it exists and is not a link. */
export function hide(path: string): Mount[] {
  const entry = realPathOf(path) ? lstatSync(path) : undefined;
  if (!entry || entry.isSymbolicLink()) return [];
  return [{ kind: entry.isDirectory() ? 'hide-folder' : 'hide-file', path }];
}

function wordsOf(text: string): string[] {
  return text.trim().split(/\s+/);
}
