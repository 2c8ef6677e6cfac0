import type { Answer } from '../../review/index.js';
import { clip, plural, withCommas } from '../../system/index.js';
import { codeSpan } from '../sanitise/code.js';
import { markdownLine, markdownText } from '../sanitise/markdown.js';
import { firstThatFits, joinBlocks, titledList } from './blocks.js';
import { fileLink, refLink } from './links.js';

/** What review-swarm says to a comment that gave it commands. */
export interface Reply {
  /** What was done, or why not. Each is a sentence or two, and may hold code spans. */
  notes: readonly string[];
  help?: boolean;
  answer?: Answer;
}

const MOST_NOTES = 6;
const LONGEST_ANSWER = 30_000;

const HELP = `| Comment | What happens |
| --- | --- |
| \`/review-swarm dismiss ID REASON\` | That finding becomes a note on this pull request. In a reply to its inline comment, leave out the id |
| \`/review-swarm ask QUESTION\` | A model answers from the code and its history. No verdict changes |
| \`/review-swarm review\` | The models review the change again, and read what has been said here |
| \`/review-swarm help\` | This list |

Start a line of a new comment with the command. All but \`help\` take write access to the repository.`;

/** Empty if there is nothing to say. */
export function renderReply({ notes, help = false, answer }: Reply, blobUrl: string): string {
  const distinct = [...new Set(notes)];
  return joinBlocks(
    ...distinct.slice(0, MOST_NOTES).map((note) => markdownLine(clip(note, 600))),
    distinct.length > MOST_NOTES && `The job's log has ${withCommas(distinct.length - MOST_NOTES)} more.`,
    answer ? firstThatFits(versionsOf(answer, blobUrl), { maxLength: LONGEST_ANSWER }) : '',
    help && HELP,
  );
}

/** Sanitising can make a text several times as long. */
function* versionsOf({ text, evidence, struck, model, tokens, change }: Answer, blobUrl: string): Generator<string> {
  const linking = { change, blobUrl };
  const footer = [
    `${codeSpan(clip(model, 100))} answered about ${refLink(change.head, linking)}, using ${plural(tokens, 'token')}.`,
    evidence.length > 0
      ? 'Code checked the quotes, but not the reasoning.'
      : 'It quoted nothing, so nothing was checked.',
    struck > 0 && `Left out: ${plural(struck, 'quote')} that could not be found.`,
    'An answer changes no verdict.',
  ];
  for (const [longest, cited] of [
    [6000, evidence],
    [2000, evidence.slice(0, 1)],
  ] as const) {
    const items = cited.map(({ ref, path, line, quote }) => {
      const place = path === null ? '' : `, ${fileLink({ path, line }, ref, linking)}`;
      return `In ${refLink(ref, linking)}${place} · ${codeSpan(clip(quote, 200))}`;
    });
    yield joinBlocks(
      markdownText(clip(text, longest)),
      titledList('Evidence', items),
      `<sub>${footer.filter(Boolean).join(' ')}</sub>`,
    );
  }
}
