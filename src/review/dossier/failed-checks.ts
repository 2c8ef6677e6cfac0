import { type Redactor, clip } from '../../system/index.js';
import { fitLines, oneLine, quoted, sections } from './layout.js';

/** A check of the head, by the repository's other CI, that failed. */
export interface FailedCheck {
  name: string;
  /** Its title, summary and errors. */
  said: string[];
}

const LONGEST_REMARK = 600;

/** Empty if there are none. It is no part of what a stored result is known by, so a flaky check buys no second review. */
export async function renderFailedChecks(
  checks: readonly FailedCheck[],
  redactor: Redactor,
  room: number,
): Promise<string> {
  if (checks.length === 0) return '';
  const lines = checks.map(async ({ name, said }) => [
    `- ${oneLine(name)}`,
    ...(await Promise.all(said.map(async (text) => quoted(clip(await redactor.text(text), LONGEST_REMARK))))),
  ]);
  return sections(
    '# Checks that failed on the head',
    'Use them as leads. A failure is no finding by itself, and may have nothing to do with the change.',
    fitLines((await Promise.all(lines)).flat(), room),
  );
}
