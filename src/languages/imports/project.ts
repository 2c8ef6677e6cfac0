import { folderOf, foldersUp, groupBy, join, nameOf } from '../../system/index.js';

/** What resolution knows of a commit: the names of its files, and the text of its manifests. */
export class ProjectFiles {
  readonly #derived = new Map<unknown, unknown>();

  constructor(
    readonly files: ReadonlyMap<string, unknown>,
    readonly manifests: ReadonlyMap<string, string>,
  ) {}

  has(path: string): boolean {
    return this.files.has(path);
  }

  text(path: string): string {
    return this.manifests.get(path) ?? '';
  }

  matching(pattern: RegExp): string[] {
    return [...this.files.keys()].filter((path) => pattern.test(path));
  }

  filesIn(folder: string): string[] {
    return this.derive(byFolder).get(folder) ?? [];
  }

  /** The files whose path is `tail`, or ends in `/tail`. */
  endingIn(tail: string): string[] {
    return (this.derive(byName).get(nameOf(tail)) ?? []).filter((path) => `/${path}`.endsWith(`/${tail}`));
  }

  /** The files of these names in the folders that hold `path`, nearest first. */
  above(path: string, ...names: string[]): string[] {
    return foldersUp(path)
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .filter((each) => this.has(each));
  }

  /** Computes an index once. */
  derive<Index>(compute: (project: ProjectFiles) => Index): Index {
    if (!this.#derived.has(compute)) this.#derived.set(compute, compute(this));
    return this.#derived.get(compute) as Index;
  }
}

const byFolder = ({ files }: ProjectFiles): Map<string, string[]> => groupBy(files.keys(), folderOf);
const byName = ({ files }: ProjectFiles): Map<string, string[]> => groupBy(files.keys(), nameOf);
