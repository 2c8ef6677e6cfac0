import * as z from 'zod';
import { lineHistory } from '../../library/index.js';
import type { LineCommit, LineHistory } from '../../probes/index.js';
import { plainLine, plainText } from '../../report/index.js';
import { plural, shortSha } from '../../system/index.js';
import type { Tool } from './tool.js';

const line = z.int().positive().optional();
const input = z.strictObject({
  path: z
    .string()
    .min(1)
    .describe("The file: absolute, or from the repository's root. It may be one that you are about to create."),
  start: line.describe('The first line, from 1, as the file is on disk now. By default, the whole file.'),
  end: line.describe('The last line. By default, `start`.'),
  cwd: z.string().min(1).optional().describe("The repository, or a folder in it. By default, the server's."),
});

export const historyTool: Tool<z.infer<typeof input>> = {
  name: 'history',
  title: 'Read the history of some lines',
  description:
    'Tells why some lines of a file are as they are, and what went wrong there before: the commits that shaped them ' +
    'with their reasons, the fixes among them, and code that was added there and then reverted, which blame cannot ' +
    'show. Call it before you rewrite or remove code, with the lines of the whole function. It asks no model.',
  input,
  isReadOnly: () => true,
  async run({ path, start, end }, { cwd, env, signal, onProgress }) {
    onProgress('Reading the history');
    const history = await lineHistory({ cwd, path, start, end, env, signal });
    const summary = summarise(history);
    return { text: plainText(render(summary, history)), data: { summary, ...history } };
  },
};

/** What an agent should take from it, in words of our own. */
function summarise({ path, lines, commits }: LineHistory): string {
  const place = lines ? `${path}, ${linesText([lines])}` : `${path} has no lines now`;
  if (commits.length === 0) return `${place}: no commit has changed these lines.`;
  const reverts = commits.filter(({ kind }) => kind === 'revert');
  const repeated = reverts.filter(({ isBack }) => isBack === 'uncommitted');
  const fixes = commits.filter(({ kind, wrote }) => kind === 'fix' && wrote.length > 0);
  const ids = (some: LineCommit[]): string => some.map(({ sha }) => shortSha(sha)).join(', ');
  return [
    `${place}: ${plural(commits.length, 'commit')}.`,
    repeated.length > 0 &&
      `Your uncommitted edits bring back what ${ids(repeated)} reverted. Take that out, or cite the revert in the commit message and say why it is safe now.`,
    reverts.length === 0
      ? 'No revert was found here.'
      : `Work here was reverted by ${ids(reverts)}: read why before you try the same.`,
    fixes.length > 0 && `Some of the lines are a fix (${ids(fixes)}): keep what it mended.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function render(summary: string, { commits, otherReverts, notices }: LineHistory): string {
  const reverts = commits.filter(({ kind }) => kind === 'revert');
  const section = (heading: string, some: LineCommit[]): string[] =>
    some.length === 0 ? [] : [heading, ...some.map(commitText)];
  return [
    summary,
    ...section('## Reverts', reverts),
    ...section(
      '## Commits, newest first',
      commits.filter(({ kind }) => kind !== 'revert'),
    ),
    ...section('## Reverts elsewhere in the file', otherReverts),
    ...notices.map((notice) => `Notice: ${notice}`),
  ].join('\n\n');
}

const BACK = {
  no: 'What it took out is still out.',
  committed: 'What it took out has since been committed again.',
  uncommitted: 'What it took out is back in the uncommitted edits.',
};

function commitText(commit: LineCommit): string {
  const { sha, date, kind, subject, reason, wrote, undid = [], isBack, revertedBy, removed = [], added = [] } = commit;
  const details = [
    reason && `Reason: ${reason}`,
    kind === 'revert' && !reason && silenceText(commit),
    ...undid.map((each) => `It undid ${shortSha(each.sha)}: ${each.subject}${each.reason && ` (${each.reason})`}`),
    isBack && BACK[isBack],
    revertedBy && `Reverted by ${shortSha(revertedBy)}.`,
    wrote.length > 0 && `It wrote today's ${linesText(wrote)}.`,
    ...removed.map((text) => `- ${text}`),
    ...added.map((text) => `+ ${text}`),
  ];
  const heading = plainLine(`${shortSha(sha)} ${date} ${kind === 'change' ? '' : `[${kind}] `}${subject}`);
  return [heading, ...details.flatMap((text) => (text ? `  ${text}` : []))].join('\n');
}

function silenceText({ pr, discussion }: LineCommit): string {
  if (discussion) return `Said on pull request #${pr}: ${discussion}`;
  return `It gives no reason beyond its subject.${pr !== null && discussion === undefined ? ` Look at pull request #${pr}.` : ''}`;
}

function linesText(spans: readonly [number, number][]): string {
  const listed = spans.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)).join(', ');
  return `${/\D/.test(listed) ? 'lines' : 'line'} ${listed}`;
}
