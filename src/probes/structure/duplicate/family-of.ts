import { isCodePath, isLockFile, isTestPath } from '../../../git/file-kinds.js';
import { EXECUTABLE } from '../../../git/read-tree.js';
import { nameOf } from '../../../system/repo-paths.js';
import { isHandWritten } from '../../is-hand-written.js';

/** Files between which a block can be copied as it is. Scripts are pasted into YAML, so the two go together. */
const FAMILIES: readonly [family: string, paths: RegExp][] = [
  ['js', /\.([cm]?[jt]sx?|vue|svelte)$/i],
  ['c', /\.(c|h|cc|cpp|cxx|hh|hpp|cuh?|mm?)$/i],
  ['sh', /\.((ba|z|k)?sh|ya?ml)$/i],
  ['pl', /\.p[lm]$/i],
  ['cmake', /(\.cmake|CMakeLists\.txt)$/],
];

/** Each of these has to stand alone, or to stay as it was written. */
const COPIES_BY_DESIGN =
  /(^|\/)(\w+[-_])?(examples?|samples?|demos?|tutorials?|playgrounds?|templates?([-_][^/]*)?|bench(es|marks?)?|fuzz|locales?|i18n|l10n|translations?|migrations?|(__)?mocks?(__)?)\//i;
const NO_LOGIC = /(^|\/)package\.json$|\.(d\.[cm]?ts|pyi)$|[.-]d\.tsx?$|(^|\/)tests?\.rs$/;

/** The kind of code that a file holds, or null if copies in it are of no concern. */
export function familyOf(path: string, mode: string | null): string | null {
  if (!mode?.startsWith('100')) return null;
  const name = nameOf(path);
  const family =
    FAMILIES.find(([, paths]) => paths.test(name))?.[0] ??
    (isCodePath(path) ? name.slice(name.lastIndexOf('.') + 1).toLowerCase() : null) ??
    (mode === EXECUTABLE && !name.includes('.') ? 'sh' : null);
  if (family === null || !isHandWritten({ path, after: [] }) || isTestPath(path) || isLockFile(path)) return null;
  return COPIES_BY_DESIGN.test(path) || NO_LOGIC.test(path) ? null : family;
}
