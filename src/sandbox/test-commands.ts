import { type Repository, readFiles } from '../git/index.js';

/** A file, what it must hold, and the command that then runs the tests. */
const KNOWN: readonly (readonly [file: string, holds: RegExp, command: string])[] = [
  ['package.json', /"test"\s*:\s*"(?!echo \\"Error)/, 'npm test'],
  ['Cargo.toml', /^\[(package|workspace)\]/m, 'cargo test'],
  ['go.mod', /^module /m, 'go test ./...'],
  ['pyproject.toml', /pytest/, 'python3 -m pytest'],
  ['pom.xml', /<project/, 'mvn --batch-mode test'],
  ['Makefile', /^test\s*:/m, 'make test'],
];

/** The usual test command of each kind of project that `commit` holds at its root. */
export async function findTestCommands(repo: Repository, commit: string): Promise<string[]> {
  const files = await readFiles(
    repo,
    commit,
    KNOWN.map(([file]) => file),
  );
  return KNOWN.flatMap(([file, holds, command]) => {
    const lines = files.get(file);
    return typeof lines === 'object' && holds.test(lines.join('\n')) ? command : [];
  });
}
