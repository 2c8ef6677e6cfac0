import { plural, shortSha } from '../system/index.js';
import { type Problem, describeProblem } from './source.js';

const MOST_SHOWN = 50;

interface SettingsOrigin {
  baseTip: string;
  /** False for a file on disk, or in another repository. */
  isInBase: (file: string) => boolean;
  /** Whether the head's settings differ from the base's. */
  touched: boolean;
  /** The config's path at the head. */
  headConfig: string | undefined;
}

/** One message for all that is wrong with the config and the lenses, and the way out. */
export function explainProblems(problems: readonly Problem[], situation: SettingsOrigin): string {
  const files = [...new Set(problems.map(({ file }) => file))];
  const sorted = problems.toSorted(
    (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0),
  );
  const lines = sorted.slice(0, MOST_SHOWN).map((problem) => `  ${describeProblem(problem)}`);
  if (problems.length > MOST_SHOWN) lines.push(`  and ${problems.length - MOST_SHOWN} more`);
  const inBase = files.filter(situation.isInBase);
  const heading = `The review's settings have ${plural(problems.length, 'problem')}:`;
  return [heading, ...lines, ...(inBase.length > 0 ? wayOut(inBase, situation) : [])].join('\n');
}

function wayOut(files: readonly string[], { baseTip, touched, headConfig }: SettingsOrigin): string[] {
  const origin = `Settings are read from the base (${shortSha(baseTip)}), so that a change never judges itself.`;
  if (!touched) return [`${origin} Mend them on the base branch.`];
  const onlyConfig = files.every((file) => /\.ya?ml$/.test(file));
  return [
    `${origin} The version in this change counts only once it is merged. If it mends them:`,
    onlyConfig
      ? `  - locally, pass ${headConfig ? `the mended file: --config ${headConfig}` : '--config with an empty file'}`
      : '  - locally, pass --config with a file whose "lenses:" list leaves out the broken lens',
    '  - on the pull request, an administrator merges it past the required review-swarm status',
  ];
}
