import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { readJournal } from '../../drive/run/journal.js';
import { PREPARING } from '../../drive/run/prepare-first.js';
import type { RunStore } from '../../drive/run/run-store.js';
import type { RunReport } from '../../report/drive/run-report.js';
import { renderRunHtml } from '../../report/html/run/render-run-html.js';
import type { LogEnd } from '../../report/html/run/run-details.js';
import { trackAttempts } from './track-attempts.js';

const MOST_LOG_BYTES = { step: 100_000, page: 2_000_000 };

/** A run as HTML, with what its journal and logs hold. Both were masked as they were written. */
export async function runPage(report: RunReport, runs: RunStore): Promise<string> {
  const tracker = trackAttempts();
  await readJournal(runs.dirOf(report.run), tracker.see);
  const logged = report.steps.flatMap(({ name, log }) => (log === null ? [] : [{ name, log }]));
  const most = Math.min(MOST_LOG_BYTES.step, Math.floor(MOST_LOG_BYTES.page / (logged.length + 1)));
  const logs = new Map<string, LogEnd>();
  for (const { name, log } of logged) logs.set(name, await readEnd(log, most));
  const prepared = runs.logOf(report.run, PREPARING);
  const preparation = existsSync(prepared) ? await readEnd(prepared, most) : null;
  return renderRunHtml(report, { attempts: tracker.attempts(report), logs, preparation });
}

/** From the start of a line, if what is kept has one. */
async function readEnd(path: string, most: number): Promise<LogEnd> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - most);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(most), position });
    const start = position === 0 ? 0 : buffer.subarray(0, bytesRead - 1).indexOf('\n') + 1;
    return { text: buffer.toString('utf8', start, bytesRead), bytesLeftOut: position + start };
  } finally {
    await file.close();
  }
}
