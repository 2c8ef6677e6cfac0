import { nameOf } from '../../../system/repo-paths.js';

/** What may stand before the program: variables, and programs that only start another. */
const LAUNCHER =
  /^(\w+=("[^"]*"|'[^']*'|\S*)|sudo|env|time|exec|do|then|cross-env|xvfb-run|timeout \S+|npx|bunx|(pnpm|bundle) exec|(uv|poetry|pipenv) run|python[\d.]* -m|-\S+)\s+/;
const CHECKER =
  /^(jest|vitest|mocha|ava|tap|tsc|eslint|oxlint|pytest|py\.test|unittest|tox|nox|mypy|pyright|flake8|pylint|rspec|rubocop|phpunit|ctest|bats|shellcheck|golangci-lint|staticcheck|gcc|g\+\+|cc|cxx|clang|clang\+\+|rustc|javac|webpack|msbuild)$/;
/** These build unless they are told to do something else. */
const BUILDER = /^(g?make|ninja|cmake|mvnw?|gradlew?)$/;
const RUNNER =
  /^(npm|pnpm|yarn|bun|deno|node|cargo|go|dotnet|swift|xcodebuild|bazel|meson|docker|podman|just|rake|mix|turbo|nx|vite|next|playwright|ruff|python[\d.]*|(ba)?sh)$/;
const TASK = /(^|[\s/:_-])(build|compile|(run)?tests?|lint|(type-?)?check|verify|vet|clippy|nextest|e2e)($|[\s:._-])/;
const NO_CHECK =
  /(^|\s)(--?version|-print\S*|-E|--help|--fix|--stop|\S*clean|uninstall|rmi?|stop|kill|down|prune|logs|cp|pull)($|\s)/;

/** Whether shell code builds or tests. Ignoring the failure of `rm`, `grep` or `kill` is ordinary. */
export function isBuildCommand(code: string): boolean {
  const joined = code.replace(/\\\n/g, ' ').replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[\s;&|()]/g, '_'));
  // In `a || true && b || true`, the second guards only `b`.
  const own = joined.split(/\|\|\s*(?:true|:)/).at(-1) ?? '';
  return own.split(/&&|[|;\n(){]/).some((command) => builds(command.trim()));
}

function builds(command: string): boolean {
  while (LAUNCHER.test(command)) command = command.replace(LAUNCHER, '');
  const [path = '', ...words] = command.split(/\s+/);
  const program = nameOf(path).replace(/["']/g, '');
  const rest = words.join(' ').replace(/\d?>.*/, '');
  if (NO_CHECK.test(rest)) return false;
  if (CHECKER.test(program) || BUILDER.test(program)) return true;
  if (RUNNER.test(program)) return TASK.test(rest) || words.slice(0, 2).some((word) => CHECKER.test(word));
  return path.includes('/') && program !== 'test' && TASK.test(program);
}
