import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { reportFiles } from '../report/formats.js';
import type { Report } from '../review/report.js';
import { UserError, messageOf } from '../system/errors.js';
import { writeAtomic } from '../system/write-atomic.js';

/** Writes each lens's transcript and `report.json`. */
export async function writeReports(report: Report, dir: string): Promise<void> {
  await writing(dir, Promise.all([...reportFiles(report)].map(([name, text]) => writeAtomic(join(dir, name), text))));
}

/** Called before the review, so that a bad folder costs no tokens. */
export async function prepareReportFolder(dir: string): Promise<void> {
  await writing(dir, mkdir(dir, { recursive: true }));
}

async function writing(dir: string, work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => {
    throw new UserError(`Cannot write the reports to ${dir} (${messageOf(error)}). Give --out a writable folder.`);
  });
}
