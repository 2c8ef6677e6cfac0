import { clipStart } from '../../system/words.js';
import type { ExecResult } from '../sandbox/sandbox.js';

const SHOWN_CHARACTERS = 4000;

/** `<subject> exited with code 1.`, and the end of what it printed. */
export function describeExit(subject: string, { code, stdout, stderr }: ExecResult): string {
  const printed = [stdout, stderr].flatMap((text) => (text.trim() ? clipStart(text.trimEnd(), SHOWN_CHARACTERS) : []));
  return [`${subject} ${code === null ? 'was ended by a signal' : `exited with code ${code}`}.`, ...printed].join('\n');
}
