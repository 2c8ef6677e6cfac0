/** What `init` has found in the repository. */
export interface Survey {
  paths: readonly string[];
  /** Files with a "do not edit" header. */
  generated: readonly string[];
  testCommands: readonly string[];
}

const DECISIONS = /^(.*\/)?(adrs?|decisions|rfcs?)\/(?=[^/]+\.md$)/i;
const RULES =
  /^(docs\/)?(architecture|conventions|style(_?guide)?|coding[-_]?standards)\.md$|^\.github\/copilot-instructions\.md$|^\.cursorrules$/i;
const VENDORED = /^(vendor|third[-_]party|node_modules)\//;
const MOST_LISTED = 10;

/** A short config that holds only what differs from the defaults. */
export function draftConfig({ paths, generated, testCommands }: Survey): string {
  const ignore = distinct(paths.map((path) => VENDORED.exec(path)?.[0])).map((folder) => `${folder}**`);
  const own = paths.filter((path) => !VENDORED.test(path));
  const decisions = distinct(own.map((path) => DECISIONS.exec(path)?.[0])).map((folder) => `${escaped(folder)}*.md`);
  const context = [...own.filter((path) => RULES.test(path)), ...decisions].slice(0, MOST_LISTED);
  const marked = generated.filter((path) => !VENDORED.test(path)).slice(0, MOST_LISTED);
  const parts = [
    '# Read from the base branch, so an edit counts once it is merged. Every key is optional.\nversion: 1',
    context.length > 0 &&
      `# Models read these besides AGENTS.md, CLAUDE.md and CONTRIBUTING.md.\ncontext: ${list(context)}`,
    ignore.length > 0 && `# Listed, and not reviewed.\nignore: ${list(ignore)}`,
    testCommands.length > 0 && `# What drive runs to verify a change.\nverify: ${list(testCommands)}`,
    marked.length > 0 &&
      [
        '# These say that they are generated. Name their sources, to be told when only one side changes.',
        '# generated:',
        ...marked.map((path) => `#   - { path: ${JSON.stringify(escaped(path))}, from: [SOURCE] }`),
      ].join('\n'),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined);
}

/** A path as a pattern that matches it. */
function escaped(path: string): string {
  return path.replace(/[^\p{L}\p{N}/._-]/gu, '?');
}

function list(items: readonly string[]): string {
  return `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
}
