import { type ChangedFile, dayOf } from '../../git/index.js';
import { readFunctions } from '../../languages/index.js';
import { estimateTokens } from '../../models/index.js';
import { memoise, shortSha } from '../../system/index.js';
import type { Sources } from '../sources.js';
import { gatherLeads, leadsFor } from './gather-leads.js';
import { fitLines, quoted, sections, shownPath } from './layout.js';
import { type Piece, packPieces, pieceText } from './pieces.js';
import { fileHeading, renderDiff } from './render-diff.js';
import { type RuleChoice, renderRuleFiles } from './rule-files.js';

/** What one conversation starts from. It is the same bytes for every lens, so that providers cache it. */
export interface Group {
  text: string;
  pieces: Piece[];
  paths: string[];
  /** The tokens of context, beyond the fixed instructions, that it was made for. */
  room: number;
  /** Whether the description and commit messages did not all fit. */
  storyCut: boolean;
}

export interface Dossier {
  /** Between them, they hold every line of the diff. */
  groups: Group[];
  /** Divides a group that proved too large. */
  regroup(group: Group, room: number): Promise<Group[]>;
}

/** The dossier's share of the room. The rest is for the lens's task, what the tools answer, and the replies. */
const DOSSIER_SHARE = 0.6;
/** The most that each part may take of the dossier. The diff gets what they leave. */
const SHARES = { rules: 0.22, story: 0.3, files: 0.06, leads: 0.08 };
const HEADING_TOKENS = 120;

export async function buildDossier(sources: Sources, ruleChoice: RuleChoice, room: number): Promise<Dossier> {
  const { files } = sources.change;
  const [leads, pieces] = await Promise.all([
    gatherLeads(sources),
    sources.allChanged().then((masked) => Promise.all(masked.map((file, i) => pieceOf(file, files[i] ?? file)))),
  ]);
  const openingFor = memoise(async (tokens: number) => {
    const [rules, story] = await Promise.all([
      renderRuleFiles(sources, ruleChoice, tokens * SHARES.rules),
      renderStory(sources, tokens * SHARES.story),
    ]);
    const ruleSection = sections("# The repository's written rules, from the base branch", rules || 'It has none.');
    return { text: sections(ruleSection, '# What the author says', story.text), storyCut: story.cut };
  });

  async function compose(chosen: readonly Piece[], size: number): Promise<Group[]> {
    const tokens = size * DOSSIER_SHARE;
    const opening = await openingFor(tokens);
    const left = tokens * (1 - SHARES.files - SHARES.leads) - estimateTokens(opening.text) - HEADING_TOKENS;
    const packed = packPieces(chosen, Math.floor(left));
    return packed.map((group) => {
      const paths = new Set(group.map(({ path }) => path));
      const others = files.filter(({ path }) => !paths.has(path)).map(({ path }) => `- ${shownPath(path)}`);
      const ownLeads = leadsFor(leads, paths);
      const isPart = packed.length > 1 || chosen !== pieces;
      const text = sections(
        opening.text,
        isPart &&
          '# The rest of the change\nYou get one part of a large change. Others review the rest; the tools can read it.',
        isPart && fitLines(others, tokens * SHARES.files, 'file'),
        '# The diff',
        ...group.map(pieceText),
        ownLeads.length > 0 && '# Leads: where the replaced lines came from, and what else uses this code',
        fitLines(ownLeads, tokens * SHARES.leads, 'lead'),
      );
      return { text, pieces: group, paths: [...paths], room: size, storyCut: opening.storyCut };
    });
  }

  return { groups: await compose(pieces, room), regroup: (group, size) => compose(group.pieces, size) };
}

/** The original is parsed, because a mask can break the syntax. */
async function pieceOf(masked: ChangedFile, original: ChangedFile): Promise<Piece> {
  const edited = original.before.length > 0 && original.after.length > 0 && original.hunks.length > 0;
  const functions = (edited && (await readFunctions(original.path, original.after))) || [];
  // A callback's name can quote a string, so it is shown only if its line needed no mask.
  const safe = functions.map((span) =>
    masked.after[span.line - 1] === original.after[span.line - 1] ? span : { ...span, name: '' },
  );
  return { path: masked.path, heading: fileHeading(masked), lines: renderDiff(masked, safe) };
}

/** The description and the commit messages, in `room` tokens. */
async function renderStory({ change, redactor }: Sources, room: number): Promise<{ text: string; cut: boolean }> {
  const { pr, title, description, commits } = change;
  const ends = `The change is ${shortSha(change.base)} (ref "base") to ${shortSha(change.head)} (ref "head").`;
  const said = [title, description].filter(Boolean).join('\n\n');
  const messages = commits.map(
    async (commit) =>
      `## Commit ${shortSha(commit.sha)}, ${dayOf(commit)}\n${quoted(await redactor.text(commit.message))}`,
  );
  const whole = sections(
    `${ends} The base branch is now at ${shortSha(change.baseTip)}.`,
    change.uncommitted &&
      commits.at(-1)?.sha !== change.head &&
      'Some of the work is not committed yet, so it has no message.',
    pr !== null && `## Pull request #${pr}`,
    said === '' ? 'There is no description to read.' : quoted(await redactor.text(said)),
    ...(await Promise.all(messages)),
  );
  const cut = estimateTokens(whole) > room;
  return { text: cut ? fitLines(whole.split('\n'), room) : whole, cut };
}
