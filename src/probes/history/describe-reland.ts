import type { Commit } from '../../git/change.js';
import { dayOf } from '../../git/read-commits.js';
import { clip, listSome, plural, shortSha } from '../../system/words.js';
import type { Hit } from '../probe.js';
import { isProsePath } from '../prose.js';
import { DEPENDENCY } from './code-lines.js';
import type { ConfirmedReland } from './confirm-reland.js';
import { parseRevert, reasonOf } from './parse-revert.js';

const REASON_LENGTH = 600;
const MANIFEST = /(^|\/)(package\.json|go\.mod|(Cargo|pyproject)\.toml|requirements[^/]*\.txt|pom\.xml)$/;

export function describeReland({ revert, originals, restored, lines }: ConfirmedReland, isCited: boolean): Hit {
  const id = shortSha(revert.sha);
  const undone = originals[0]?.subject ?? parseRevert(revert.message)?.undone;
  const paths = listSome([...new Set(restored.map(({ path }) => `\`${path}\``))], 3);
  const amount = lines === 1 ? 'the line' : `${restored.length} of the ${plural(lines, 'distinctive line')}`;
  const origin = originals.length > 0 ? ` It undid ${listSome(originals.map(nameOf), 3)}.` : '';
  const reason = reasonOf(revert.message);
  // A version that was put back by hand, with no word on why, tells of no failure, and is raised again sooner or later.
  const isUpgrade =
    !reason &&
    originals.length === 0 &&
    restored.every(({ path, text }) => MANIFEST.test(path) && DEPENDENCY.test(text));
  const excuse = isCited
    ? 'The author refers to the earlier attempt'
    : isUpgrade
      ? 'Only a version is raised again'
      : !reason && restored.every(({ path }) => isProsePath(path))
        ? 'Only documentation comes back'
        : null;
  const body = [
    `This change adds back ${amount} that ${nameOf(revert)} took out on ${dayOf(revert)}, in ${paths}.${origin}`,
    reason ? `The revert says:\n\n> ${clip(reason, REASON_LENGTH)}` : 'The revert gives no reason beyond its subject.',
    excuse
      ? `${excuse}, so this does not block. Check that what made it fail is dealt with.`
      : `If it is safe now, say why in the description or a commit message, and cite the revert: ` +
        `"Re-lands what ${id} reverted; safe now because ...". If not, take these lines out.`,
  ];
  return {
    title: undone ? `Brings back "${clip(undone, 80)}", which was reverted` : `Brings back what ${id} reverted`,
    body: body.join('\n\n'),
    path: restored[0]?.path ?? null,
    line: restored[0]?.number ?? null,
    commits: [revert, ...originals].map(({ sha }) => sha),
    excused: excuse !== null,
  };
}

function nameOf({ sha, subject }: Commit): string {
  return `${shortSha(sha)} (${clip(subject, 100)})`;
}
