import { parse } from 'smol-toml';
import { type Json, objectOf } from '../../../system/object-of.js';
import { folderOf, join } from '../../../system/repo-paths.js';
import type { ProjectFiles } from '../project.js';

/** Names are as code writes them, with `_` for `-`. */
interface Crate {
  name: string;
  library: string;
  /** The files that its manifest names as targets. */
  targets: string[];
  /** Dependencies that come from a registry or another repository, unless the workspace patches them. */
  installed: string[];
}

const TARGETS = ['lib', 'bin', 'test', 'example', 'bench'];
const DEPENDENCIES = ['dependencies', 'dev-dependencies', 'build-dependencies'];

/** By the path of each `Cargo.toml`. */
export function cratesOf({ manifests }: ProjectFiles): Map<string, Crate> {
  return new Map([...manifests].map(([path, text]) => [path, crateOf(folderOf(path), parseToml(text))]));
}

function crateOf(folder: string, manifest: Json): Crate {
  const platforms = [manifest, manifest.workspace, ...Object.values(objectOf(manifest.target))].map(objectOf);
  const dependencies = platforms.flatMap((each) => DEPENDENCIES.flatMap((key) => Object.entries(objectOf(each[key]))));
  const targets = TARGETS.flatMap((key) => manifest[key]).flatMap((target) => textAt(target, 'path') ?? []);
  return {
    name: inCode(textAt(manifest.lib, 'name') ?? textAt(manifest.package, 'name') ?? ''),
    library: join(folder, textAt(manifest.lib, 'path') ?? 'src/lib.rs'),
    targets: targets.map((path) => join(folder, path)),
    installed: dependencies
      .filter(([, source]) => !['path', 'workspace'].some((key) => key in objectOf(source)))
      .map(([name]) => inCode(name)),
  };
}

function inCode(name: string): string {
  return name.replaceAll('-', '_');
}

function textAt(table: unknown, key: string): string | undefined {
  const value = objectOf(table)[key];
  return typeof value === 'string' ? value : undefined;
}

/** A broken manifest says nothing. */
function parseToml(text: string): Json {
  try {
    return parse(text);
  } catch {
    return {};
  }
}
