import stripJsonComments from 'strip-json-comments';
import { type Json, matchGlobs, nameOf, objectOf } from '../../../system/index.js';
import {
  type Dependencies,
  type Ecosystem,
  type Edit,
  type LockFormat,
  type Pair,
  collect,
  entriesOf,
  textOf,
  unrecorded,
  valuesOf,
} from './ecosystem.js';

const npm: LockFormat = {
  command: 'npm install',
  missed(edits, { lock, member }) {
    const { packages, dependencies } = jsonOf(lock);
    if (packages !== undefined) return missedIn(objectOf(packages)[member], edits);
    // The first version of the format lists only what is installed.
    return edits.filter(({ name, after }) => member === '' && after !== undefined && !(name in objectOf(dependencies)));
  },
};

export const packageJson: Ecosystem = {
  manifest: /(^|\/)package\.json$/,
  read: (text) => dependenciesOf(jsonOf(text)),
  locks: {
    'package-lock.json': npm,
    'npm-shrinkwrap.json': npm,
    'pnpm-lock.yaml': { command: 'pnpm install', missed: missedByPnpm },
    'yarn.lock': { command: 'yarn install', missed: missedByYarn },
    'bun.lock': {
      command: 'bun install',
      missed: (edits, { lock, member }) => missedIn(objectOf(jsonOf(lock).workspaces)[member], edits),
    },
    'bun.lockb': { command: 'bun install', missed: (edits, pair) => (isMember(pair) ? edits : []) },
  },
};

function jsonOf(text: string): Json {
  return objectOf(JSON.parse(stripJsonComments(text, { trailingCommas: true })));
}

/** Peers are left out, since whether they are locked depends on the package manager's settings. */
function dependenciesOf({ dependencies, devDependencies, optionalDependencies }: Json): Dependencies {
  const entries = entriesOf(dependencies, devDependencies, optionalDependencies);
  return collect(entries.map(([name, range]) => [name, textOf(range)]));
}

function missedIn(project: unknown, edits: Edit[]): Edit[] {
  return project === undefined ? [] : unrecorded(edits, dependenciesOf(objectOf(project)));
}

/** Read by lines: a YAML parser takes seconds over a large lock file. */
function missedByPnpm(edits: Edit[], { lock, member, manifest }: Pair): Edit[] {
  const importers = blocksOf(lock, 'importers');
  const single = member === '' && importers.length === 0;
  const own = importers.flatMap((block) => blocksOf(block, member || '.'));
  if (!single && own.length === 0) return [];
  const sections = (single ? [lock] : own).flatMap((project) =>
    ['dependencies', 'devDependencies', 'optionalDependencies', 'specifiers'].flatMap((key) => blocksOf(project, key)),
  );
  const peers = objectOf(jsonOf(manifest).peerDependencies);
  // For a package that is overridden, the lock file records the override, whatever the manifest asks for.
  const overridden = new Set(blocksOf(lock, 'overrides').flatMap((block) => [...entriesIn(block).keys()]));
  return unrecorded(edits, entriesIn(sections.join('\n'))).filter(({ name, before, after }) =>
    after === undefined ? !(name in peers) : before === undefined || !overridden.has(name),
  );
}

function entriesIn(block: string): Dependencies {
  const entries = block.matchAll(/^['"]?([^\s'"]+?)['"]?:(?:\n +specifier:)? ['"]?(.*?)['"]?$/gm);
  return new Map([...entries].map(([, name = '', range = '']) => [name, range]));
}

/** What lies under a key at the left margin, moved to the margin itself. */
function blocksOf(yaml: string, key: string): string[] {
  const blocks = yaml.split(/^(?=\S)/m);
  return blocks
    .filter((block) => [key, `'${key}'`, `"${key}"`].some((written) => block.startsWith(`${written}:`)))
    .map((block) => block.replace(/^.*\n?/, '').replace(/^ {2}/gm, ''));
}

function missedByYarn(edits: Edit[], pair: Pair): Edit[] {
  if (!isMember(pair)) return [];
  const { lock, projects, root } = pair;
  const headings = lock.match(/^[^\s#].*(?=:$)/gm) ?? [];
  const locked = new Set(headings.flatMap((line) => line.replace(/"|(?<=@)npm:/g, '').split(', ')));
  const { resolutions, workspaces } = jsonOf(root);
  return edits.filter(({ name, before, after }) => {
    if (name in objectOf(resolutions) || (workspaces && projects.has(nameOf(name)))) return false;
    // Another project or package may still ask for what this one dropped.
    if (after === undefined) {
      return !workspaces && locked.has(`${name}@${before}`) && !lock.replaceAll('"', '').includes(` ${name} ${before}`);
    }
    return !/[:/]| and /.test(after) && !locked.has(`${name}@${after}`);
  });
}

function isMember({ member, root }: Pair): boolean {
  if (member === '') return true;
  const { workspaces } = jsonOf(root || '{}');
  const patterns = valuesOf(objectOf(workspaces).packages ?? workspaces).map(textOf);
  return matchGlobs(patterns.map((each) => `${each.replace(/^\.\/|\/$/g, '')}/package.json`))(`${member}/package.json`);
}
