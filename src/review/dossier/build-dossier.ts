import type { ChangedFile } from '../../git/change.js';
import { dayOf } from '../../git/read-commits.js';
import { readFunctions } from '../../syntax/read-functions.js';
import { shortSha } from '../../system/words.js';
import type { Sources } from '../sources.js';
import { quoted, sections } from './layout.js';
import { fileHeading, renderDiff } from './render-diff.js';
import { renderRuleFiles } from './rule-files.js';

const RULE_CHARACTERS = 48_000;

/** What every lens starts from. It is the same bytes for each, so that providers cache it. */
export async function buildDossier(sources: Sources, context: readonly string[]): Promise<string> {
  const [rules, story, files] = await Promise.all([
    renderRuleFiles(sources, context, RULE_CHARACTERS),
    renderStory(sources),
    sources.allChanged(),
  ]);
  return sections(
    "# The repository's written rules, from the base branch",
    rules || 'It has none.',
    '# What the author says',
    story,
    '# The diff',
    ...(await Promise.all(files.map((file, i) => renderFile(file, sources.change.files[i] ?? file)))),
  );
}

async function renderStory({ change, redactor }: Sources): Promise<string> {
  const { pr, title, description, commits } = change;
  const ends = `The change is ${shortSha(change.base)} (ref "base") to ${shortSha(change.head)} (ref "head").`;
  const text = [title, description].filter(Boolean).join('\n\n');
  return sections(
    `${ends} The base branch is now at ${shortSha(change.baseTip)}.`,
    pr !== null && `## Pull request #${pr}`,
    text === '' ? 'There is no description to read.' : quoted(await redactor.text(text)),
    ...(await Promise.all(
      commits.map(
        async (commit) =>
          `## Commit ${shortSha(commit.sha)}, ${dayOf(commit)}\n${quoted(await redactor.text(commit.message))}`,
      ),
    )),
    change.uncommitted && 'Some of the work is not committed yet, so it has no message.',
  );
}

/** The original is parsed, because a mask can break the syntax. */
async function renderFile(masked: ChangedFile, original: ChangedFile): Promise<string> {
  const edited = original.before.length > 0 && original.after.length > 0 && original.hunks.length > 0;
  const functions = (edited && (await readFunctions(original.path, original.after))) || [];
  // A callback's name can quote a string, so it is shown only if its line needed no mask.
  const safe = functions.map((span) =>
    masked.after[span.line - 1] === original.after[span.line - 1] ? span : { ...span, name: '' },
  );
  return [`## ${fileHeading(masked)}`, ...renderDiff(masked, safe)].join('\n');
}
