import { findVerifyCommands } from '../../drive/index.js';
import { type Repository, hasGeneratedHeader, isTestPath, readFiles, readTree, searchTree } from '../../git/index.js';
import { chooseRuleFiles } from '../../review/index.js';
import { listSome, literalGlob } from '../../system/index.js';

const DECISIONS = /^(.*\/)?(adrs?|decisions|decision[-_]records|rfcs?)\/(?=[^/]+\.(md|rst|adoc)$)/i;
const RULE_NAMES =
  'architecture|design|conventions|contribute|hacking|style([-_]?guide)?|cod(e|ing)[-_]?(style|standards|guidelines|conventions)';
const RULES = [
  new RegExp(`^(\\.github/|(docs?|documentation)/([^/]+/)?)?(${RULE_NAMES})(\\.(md|rst|adoc|txt))?$`, 'i'),
  /^docs?\/[^/]+\/contributing\.(md|rst)$|^\.github\/copilot-instructions\.md$|^\.cursorrules$/i,
];
const VENDORED = /^(vendor|third[-_]party|node_modules)\//;
const FROM_PROTO = /(_grpc)?\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|_pb\.[jt]s$/;
const RUNNERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun run', 'bun.lockb': 'bun run' };
const MOST_CONTEXT = 10;
const MOST_GENERATED = 3;

/** A short config that holds only what differs from the defaults. `address` is the Action's, on github.com. */
export function draftConfig(survey: Survey, address: string | null, team: TeamChoices = {}): string {
  const { paths, ruleFiles } = survey;
  const ignore = distinct(paths.map((path) => VENDORED.exec(path)?.[0])).map((folder) => `${folder}**`);
  const context = contextIn(paths.filter((path) => !VENDORED.test(path) && !isTestPath(path)));
  const verify = testCommandsOf(survey);
  const unnamed = ruleFiles.filter((path) => !context.includes(literalGlob(path)));
  const read = unnamed.length > 0 ? `, besides ${listSome(unnamed)}` : '';
  const source = /^([^/]+\/[^/]+)@(.+)$/
    .exec(address ?? '')
    ?.slice(1)
    .join('/');
  const parts = [
    source && `# yaml-language-server: $schema=https://raw.githubusercontent.com/${source}/schemas/config.json`,
    '# Read from the base branch, so an edit counts once it is merged. Every key is optional.\nversion: 1',
    ...teamSettings(team),
    `# Rule files and decision records that models read${read}.\n${entry('context', context, 'docs/decisions/*.md')}`,
    ignore.length > 0 && `# Listed, and not reviewed.\nignore: ${list(ignore)}`,
    `# What drive runs to verify a change, and a review only with --prove.\n${entry('verify', verify, 'make test')}`,
    generatedIn(survey),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

export interface TeamChoices {
  extends?: string;
  trial?: boolean;
}

export function extendsElsewhere(team: TeamChoices): boolean {
  return team.extends !== undefined && !team.extends.startsWith('./');
}

/** What a shared config should decide is left out, since this file would win over it. */
function teamSettings({ extends: shared, trial }: TeamChoices): string[] {
  return [
    ...(shared === undefined
      ? [
          '# A clean change gets a status, and no comment.\ncomments: quiet',
          '# Nobody dismisses a finding on their own pull request. If you work alone, delete this.\ndismiss: others',
        ]
      : [`# The team's settings. What this file says wins over them.\nextends: ${list([shared])}`]),
    ...(trial ? ['# A trial: the verdict is shown, and stops nothing.\nenforce: false'] : []),
  ];
}

function contextIn(paths: readonly string[]): string[] {
  const decisions = paths.map((path) => {
    const [folder, , , extension] = DECISIONS.exec(path) ?? [];
    return folder && `${literalGlob(folder)}*.${extension}`;
  });
  const rules = paths.filter((path) => RULES.some((pattern) => pattern.test(path)));
  return [...rules.map(literalGlob), ...distinct(decisions)].slice(0, MOST_CONTEXT);
}

/** Beside a language's own command, `make test` nearly always runs the same tests again. */
function testCommandsOf({ paths, testCommands }: Survey): string[] {
  const runner = Object.entries(RUNNERS).find(([lock]) => paths.includes(lock))?.[1] ?? 'npm';
  return testCommands
    .filter((command) => command !== 'make test' || testCommands.length === 1)
    .map((command) => (command === 'npm test' ? `${runner} test` : command));
}

/** Commented out, because a file's source can only be guessed. */
function generatedIn({ paths, generated }: Survey): string | false {
  const marked = generated.filter((path) => !VENDORED.test(path));
  const pairs = marked.slice(0, MOST_GENERATED).map((path) => {
    const proto = path.replace(FROM_PROTO, '.proto');
    const source = proto !== path && paths.includes(proto) ? literalGlob(proto) : 'ITS/SOURCE';
    return `#   - { path: ${quoted(literalGlob(path))}, from: ${list([source])} }`;
  });
  const more = marked.length > pairs.length ? ` and ${marked.length - pairs.length} more` : '';
  const advice = `# These${more} say that they are generated. Name their sources, to be told when only one side changes.`;
  return marked.length > 0 && [advice, '# generated:', ...pairs].join('\n');
}

/** With nothing found, an example in a comment. */
function entry(key: string, values: readonly string[], example: string): string {
  return values.length > 0 ? `${key}: ${list(values)}` : `# ${key}: ${list([example])}`;
}

function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined);
}

function list(items: readonly string[]): string {
  return `[${items.map(quoted).join(', ')}]`;
}

function quoted(text: string): string {
  return JSON.stringify(text);
}

/** What `init` has found in the repository. */
interface Survey {
  paths: readonly string[];
  /** Those that a review reads without being told to. */
  ruleFiles: readonly string[];
  /** Files with a "do not edit" header. */
  generated: readonly string[];
  testCommands: readonly string[];
}

export const NOTHING_FOUND: Survey = { paths: [], ruleFiles: [], generated: [], testCommands: [] };

const MOST_READ = 500;

export async function surveyRepository(repo: Repository, head: string): Promise<Survey> {
  const patterns = ['@generated', 'do not edit', 'do not modify'];
  const [tree, { matches }, testCommands] = await Promise.all([
    readTree(repo, head),
    searchTree(repo, head, { patterns, fixed: true, ignoreCase: true }),
    findVerifyCommands(repo, head),
  ]);
  const marked = new Set(matches.filter(({ line }) => line <= 5).map(({ path }) => path));
  const generated = [...(await readFiles(repo, head, [...marked].slice(0, MOST_READ)))]
    .filter(([, lines]) => typeof lines !== 'string' && hasGeneratedHeader(lines))
    .map(([path]) => path);
  return { paths: [...tree.keys()], ruleFiles: chooseRuleFiles(tree, [], []), generated, testCommands };
}
