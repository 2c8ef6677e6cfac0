import { isLockFile } from '../../../git/file-kinds.js';
import { EXECUTABLE, SUBMODULE, SYMLINK } from '../../../git/read-tree.js';
import { isBorrowed } from '../../is-borrowed.js';
import { isProsePath } from '../../prose.js';

const SCRIPT =
  /\.((ba|z|k)?sh|ps1|bat|cmd|mk|am|ac|inc|cmake|gradle|bzl|bazel|nix)$|(^|\/)((GNU)?makefile|(Docker|Container|Jenkins|Rake|Just|Proc)file)(\.[\w-]+)?$|(^|\/)(scripts?|bin|\.husky)\/[^/]+$/i;
const MANIFEST =
  /\.(ya?ml|toml|cfg|ini|\w+proj|gemspec)$|(^|\/)((package|[jt]sconfig[\w.-]*|composer|deno|manifest|devcontainer)\.json|pom\.xml|setup\.py|MANIFEST\.in|CODEOWNERS|CMakeLists\.txt|meson\.build|BUILD|requirements[\w-]*\.txt)$/;
/** What tells of the past is right to keep old names. */
const RECORD =
  /(^|\/)(change[-_]?logs?(\.d)?|changes|history|news|releases?[-_]?notes?|relnotes|releases|\.changeset|blog|_posts|adrs?|rfcs?|decisions)\/|(^|\/)(change[-_]?log|changes|history|news|releases|release[-_]?notes|migrat(ion|ing)|upgrad(e|ing))([-_.][^/]*)?(\.(mdx?|rst|txt|adoc))?$(?<!\.(sh|ya?ml|[cm]?[jt]s|py))/i;

/** Whether a file is one of the docs, scripts, workflows and manifests whose paths should be kept true. */
export function isReferrer(path: string, mode: string): boolean {
  if (mode === SUBMODULE || mode === SYMLINK) return false;
  const isWanted = mode === EXECUTABLE || isProsePath(path) || SCRIPT.test(path) || MANIFEST.test(path);
  return isWanted && !RECORD.test(path) && !isBorrowed(path) && !/ignore$/i.test(path) && !isLockFile(path);
}
