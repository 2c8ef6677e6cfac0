import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type ExecResult, StepFailure, findManager } from '../../../sandbox/index.js';
import { type Json, clipStart, objectOf, parseJson } from '../../../system/index.js';
import type { ActionContext } from '../action.js';
import { withFile } from '../fs/workspace-files.js';
import { NO_NETWORK } from '../limits.js';
import { type Copy, type LockedPackages, copiesOf } from './lock-file.js';

/** A folder of the workspace whose packages npm installs. */
export interface NpmProject {
  /** From the workspace's root. */
  lockPath: string;
  packages: LockedPackages;
  manifest: Json;
}

/** It cannot be taken for an option, a path or an address. */
export const PACKAGE_NAME = /^(?:@\w[\w.-]*\/[\w.-]+|\w[\w.-]*)$/;

export function readText({ shell }: ActionContext, path: string): Promise<string> {
  return withFile(shell.workspace, path, 'read', (file) => file.readFile('utf8'));
}

export function parseManifest(text: string): Json {
  return objectOf(parseJson(text.replace(/^\uFEFF/, '')));
}

/** The project in `folder`, or why its packages cannot be bumped. */
export async function openNpmProject(folder: string, context: ActionContext): Promise<NpmProject | { reason: string }> {
  const has = (name: string): boolean => existsSync(join(context.shell.workspace, folder, name));
  const manifestPath = posix.join(folder, 'package.json');
  if (!has('package.json')) return { reason: `There is no ${manifestPath}.` };
  const manifest = parseManifest(await readText(context, manifestPath));
  const { name } = findManager(manifest, { paths: [], has, text: () => '' });
  if (name !== 'npm') return { reason: `The project uses ${name}, and only npm's lock files are changed.` };

  const lockPath = posix.join(folder, has('npm-shrinkwrap.json') ? 'npm-shrinkwrap.json' : 'package-lock.json');
  if (!has(posix.basename(lockPath))) return { reason: `There is no ${lockPath}. Run \`npm install\`, and commit it.` };
  const lock = parseManifest(await readText(context, lockPath));
  if (lock.lockfileVersion === 1)
    return { reason: `${lockPath} is in the format of npm 6. Run \`npm install\` with a later npm, and commit it.` };
  if (!lock.packages) throw new StepFailure(`${lockPath} is damaged. Run \`npm install\`, and commit it.`);
  const entries = Object.entries(objectOf(lock.packages)).map(([path, entry]) => [path, objectOf(entry)] as const);
  return { lockPath, manifest, packages: Object.fromEntries(entries) };
}

/** The copies of a package. Where `overrides` names it, the ranges in the lock file do not say what is allowed. */
export function copiesIn({ packages, manifest }: NpmProject, name: string): Copy[] {
  const mentions = (overrides: unknown): boolean =>
    Object.entries(objectOf(overrides)).some(
      ([key, value]) => key === name || key.startsWith(`${name}@`) || mentions(value),
    );
  const overridden = mentions(manifest.overrides)
    ? '`overrides` in package.json sets its version. Change it there.'
    : null;
  return copiesOf(packages, name).map((copy) => ({ ...copy, heldBecause: overridden ?? copy.heldBecause }));
}

/** Runs npm in the sandbox. No script of the project or of a package runs. */
export async function npm(args: readonly string[], folder: string, context: ActionContext): Promise<ExecResult> {
  const { shell, network, signal } = context;
  if (!network) throw new StepFailure(NO_NETWORK);
  const flags = ['--ignore-scripts', '--no-update-notifier', '--no-fund'];
  const result = await shell.exec(['npm', ...flags, ...args], { cwd: folder, signal });
  if (result.code === 127) throw new StepFailure('npm is not on PATH. Install Node.js with npm.');
  return result;
}

export function npmFailure(what: string, { stdout, stderr }: ExecResult): StepFailure {
  return new StepFailure(`${what}. npm said:\n${clipStart(stderr.trim() || stdout.trim(), 2000)}`);
}

/** Null if the registry has no such package. */
export async function publishedVersions(
  name: string,
  folder: string,
  context: ActionContext,
): Promise<string[] | null> {
  const result = await npm(['view', '--json', '--', name, 'versions'], folder, context);
  const answer = parseJson(result.stdout);
  if (objectOf(objectOf(answer).error).code === 'E404') return null;
  if (result.code !== 0 || answer === undefined)
    throw npmFailure(`The versions of ${name} could not be listed`, result);
  return [answer].flat(2).map(String);
}
