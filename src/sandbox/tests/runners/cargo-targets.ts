// The test programs of a Cargo workspace, and which files each is built from.
import { parse } from 'smol-toml';
import { type Json, folderOf, join, nameOf, objectOf, stemOf } from '../../../system/index.js';
import { isUnder } from '../arguments.js';
import type { Sources } from '../runner.js';
import { isTestData } from '../test-files.js';

export interface CargoTarget {
  kind: 'lib' | 'bin' | 'test';
  name: string;
  /** Its root file, from the repository's root. */
  path: string;
  package: string;
  /** The package's. */
  folder: string;
}

const MOST_PACKAGES = 300;

export async function readTargets(sources: Sources): Promise<CargoTarget[]> {
  const manifests = [...sources.paths].filter((path) => nameOf(path) === 'Cargo.toml' && !isTestData(path));
  const targets: CargoTarget[] = [];
  for (const path of manifests.slice(0, MOST_PACKAGES)) {
    targets.push(...targetsOf(folderOf(path), parseManifest(await sources.read(path)), sources));
  }
  return targets;
}

function parseManifest(text: string): Json {
  try {
    return parse(text);
  } catch {
    return {};
  }
}

function targetsOf(folder: string, manifest: Json, { paths }: Sources): CargoTarget[] {
  const { name: own, autotests } = objectOf(manifest.package);
  if (typeof own !== 'string') return [];
  const found = new Map<string, CargoTarget>();
  const add = (kind: CargoTarget['kind'], name: unknown, place: unknown): void => {
    if (typeof name !== 'string' || typeof place !== 'string' || !paths.has(join(folder, place))) return;
    found.set(join(folder, place), { kind, name, path: join(folder, place), package: own, folder });
  };
  const lib = objectOf(manifest.lib);
  add('lib', lib.name ?? own, lib.path ?? 'src/lib.rs');
  add('bin', own, 'src/main.rs');
  for (const path of paths) {
    const place = isUnder(path, folder) ? path.slice(folder === '' ? 0 : folder.length + 1) : '';
    const [, parent, name] = /^(tests|src\/bin)\/([^/]+)(\/main)?\.rs$/.exec(place) ?? [];
    if (parent === 'src/bin' || autotests !== false) add(parent === 'tests' ? 'test' : 'bin', name, place);
  }
  for (const kind of ['bin', 'test'] as const) {
    for (const { name, path } of [manifest[kind]].flat().map(objectOf)) {
      const usual = typeof name === 'string' && kind === 'test' ? [`tests/${name}.rs`, `tests/${name}/main.rs`] : [];
      for (const place of path === undefined ? usual : [path]) add(kind, name, place);
    }
  }
  return [...found.values()];
}

/** The target of which `path` is the root, or else the nearest that can have it as a module. */
export function targetOf(path: string, targets: readonly CargoTarget[]): CargoTarget | undefined {
  const hasModules = (target: CargoTarget): boolean =>
    /^(lib|main|mod)$/.test(stemOf(target.path)) ||
    targets.every((other) => other === target || folderOf(other.path) !== folderOf(target.path));
  return (
    targets.find((target) => target.path === path) ??
    targets
      .filter((target) => path.endsWith('.rs') && isUnder(path, folderOf(target.path)) && hasModules(target))
      .sort((a, b) => folderOf(b.path).length - folderOf(a.path).length)[0]
  );
}

/** The file that holds a test such as `parser::tests::reads`. */
export function fileOfTest(root: string, test: string, { paths }: Sources): string {
  const modules = test.split('::').slice(0, -1);
  const places = modules.map((_, i) => join(folderOf(root), ...modules.slice(0, i + 1)));
  return places.flatMap((place) => [`${place}.rs`, `${place}/mod.rs`]).findLast((path) => paths.has(path)) ?? root;
}
