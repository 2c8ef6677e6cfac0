import { type Commit, dayOf, fetchVersions, readCommits } from '../../git/index.js';
import { optionalText } from '../../models/index.js';
import { shortSha } from '../../system/index.js';
import { oneLine } from '../dossier/layout.js';
import type { Sources } from '../sources.js';
import { cleanPath, commitOf, defineTool } from './define-tool.js';

const MOST_COMMITS = 40;

export const log = defineTool({
  name: 'log',
  description: `Lists up to ${MOST_COMMITS} commits, newest first. \`show\` gives a commit's whole message and diff.`,
  input: {
    path: optionalText('Only commits that touch this file or folder'),
    ref: optionalText('Where to start: a commit id, "head" or "#N". By default, the tip of the base branch'),
    message: optionalText('Only commits whose message matches this extended regular expression, in any case'),
    code: optionalText('Only commits that add or remove this exact text. Needs the `path` of a file'),
  },
  async run({ ref, message, code, ...input }, sources) {
    const { repo, change } = sources;
    const path = cleanPath(input.path);
    const start = ref === undefined ? change.baseTip : await commitOf(sources, ref);
    if (code !== undefined) {
      if (path === '') throw new Error('`code` needs the `path` of a file.');
      await fetchVersions(repo, start, [path]);
    }
    const filters = [
      ...(message === undefined ? [] : ['-i', '-E', `--grep=${message}`]),
      ...(code === undefined ? [] : ['--no-renames', `-S${code}`]),
    ];
    const found = await readCommits(repo, [`-n${MOST_COMMITS}`, ...filters, start], path === '' ? [] : [path]);
    const commits = code === undefined ? found : await showing(sources, found, path, code);
    return [
      ...(commits.length === 0 ? ['No commit matches.'] : commits.map(commitLine)),
      ...(repo.historyGap === null ? [] : ['[Older commits are missing from this clone.]']),
    ];
  },
});

export function commitLine(commit: Commit): string {
  return `${shortSha(commit.sha)} ${dayOf(commit)} ${oneLine(commit.subject)}`;
}

/** A match inside a masked value would give the secret away, one guess at a time. */
async function showing(sources: Sources, commits: readonly Commit[], path: string, code: string): Promise<Commit[]> {
  const holds = async (sha: string | undefined): Promise<boolean> => {
    const lines = sha === undefined ? 'absent' : await sources.file(sha, path);
    return typeof lines !== 'string' && lines.join('\n').includes(code);
  };
  const kept: Commit[] = [];
  for (const commit of commits) if ((await holds(commit.sha)) || (await holds(commit.parents[0]))) kept.push(commit);
  return kept;
}
