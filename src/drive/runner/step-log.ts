import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { attemptMark, reasonBeside } from '../../report/index.js';
import { type Log, OutputTail } from '../../sandbox/index.js';
import { type Redactor, clipStart } from '../../system/index.js';

export interface StepLog {
  write: Log;
  /** Marks the start of any attempt but the first. Progress has its own way to show that. */
  markAttempt(number: number, isContinued: boolean): Promise<void>;
  /** Adds why an attempt failed or parked, less the output that it quotes. `reason` is masked. */
  conclude(reason: string): Promise<void>;
  /** Resolves when all that was written is on disk. */
  close(): Promise<void>;
}

/** Past this, only the end of the output is kept. */
export const MOST_CHARACTERS = 8 * 1024 * 1024;
export const END_CHARACTERS = 64 * 1024;
/** Output is held back while a private key seems to be open, but for no more than this many characters. */
const LONGEST_HELD = 32 * 1024;

/**
 * Masks output and appends it to `path`. Whole lines, and whole keys, are masked together: a part may not look secret.
 */
export function openStepLog(path: string | null, redactor: Redactor, show: (text: string) => void): StepLog {
  let held = '';
  let ready = '';
  let size = 0;
  /** The end of this attempt's output, masked. */
  let recent = '';
  // Twice what is kept, so that the cut can be made outside a secret.
  const rest = new OutputTail(2 * END_CHARACTERS);
  let flushed: Promise<unknown> = path === null ? Promise.resolve() : mkdir(dirname(path), { recursive: true });

  function flush(text: string): void {
    const waiting = ready !== '';
    ready += text;
    if (waiting || ready === '') return;
    flushed = flushed.then(async () => {
      const batch = ready;
      ready = '';
      const masked = await redactor.text(batch);
      show(masked);
      recent = (recent + masked).slice(-END_CHARACTERS);
      if (path !== null) await appendFile(path, masked);
    });
    // `close` reports it.
    flushed.catch(() => undefined);
  }

  function write(text: string): void {
    size += text.length;
    if (size > MOST_CHARACTERS) return rest.add(text);
    held += text;
    // A progress bar is one long line, which must not be searched again for each piece.
    if (!text.includes('\n')) return;
    const end = wholePart(held);
    flush(held.slice(0, end));
    held = held.slice(end);
  }

  /** Writes out all that an attempt has printed. `close` reports a fault. */
  async function endOutput(): Promise<void> {
    if (size > MOST_CHARACTERS) return;
    if (held !== '') flush(held.endsWith('\n') ? held : `${held}\n`);
    held = '';
    await flushed.catch(() => undefined);
  }

  return {
    write,
    async markAttempt(number, isContinued) {
      const mark = attemptMark(number, isContinued);
      if (size > MOST_CHARACTERS) return write(`\n${mark}`);
      await endOutput();
      recent = '';
      if (path !== null) flushed = flushed.then(() => appendFile(path, mark));
      await flushed.catch(() => undefined);
    },
    async conclude(reason) {
      await endOutput();
      const unsaid = reasonBeside(reason, size > MOST_CHARACTERS ? rest.text : recent);
      if (unsaid !== '') write(`${unsaid}\n`);
    },
    async close() {
      const cut = size > MOST_CHARACTERS ? '\n[The output is too long to keep. Its end follows.]\n' : '';
      if (cut) held = clipStart(await redactor.text((held + rest.text).slice(-2 * END_CHARACTERS)), END_CHARACTERS);
      if (held !== '') flush(`${cut}${held}${held.endsWith('\n') ? '' : '\n'}`);
      held = '';
      await flushed;
    },
  };
}

/** The length of the start of `text` that can be masked now: whole lines, up to any key that has not ended. */
function wholePart(text: string): number {
  const key = text.lastIndexOf('-----BEGIN ');
  const isOpen = key >= 0 && !/-----END .*\n/.test(text.slice(key)) && text.length - key < LONGEST_HELD;
  return text.lastIndexOf('\n', isOpen ? key : Infinity) + 1;
}
