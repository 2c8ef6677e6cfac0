import { mkdir, readFile, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { reportFiles } from '../report/formats.js';
import type { Report } from '../review/report.js';
import { UserError, messageOf } from '../system/errors.js';
import { writeAtomic } from '../system/write-atomic.js';

const OUR_REPORT = /^## \S+ lens — [^]*\nREVIEW_[A-Z]+\n$|^\{\n {2}"version": \d+,\n {2}"verdict":/;

/** Writes each lens's transcript and `report.json`. */
export async function writeReports(report: Report, dir: string): Promise<void> {
  await writing(dir, Promise.all([...reportFiles(report)].map(([name, text]) => writeAtomic(join(dir, name), text))));
}

/** Called first, so that a bad folder costs no tokens, and a run that fails leaves no earlier pass behind. */
export async function prepareReportFolder(dir: string): Promise<void> {
  await writing(
    dir,
    mkdir(dir, { recursive: true }).then(() => removeReports(dir)),
  );
}

async function removeReports(dir: string): Promise<void> {
  for (const entry of await readdir(dir, { withFileTypes: true })) {
    const path = join(dir, entry.name);
    if (!entry.isFile() || !/^report\.json$|\.md$/.test(entry.name)) continue;
    if (OUR_REPORT.test(await readFile(path, 'utf8'))) await rm(path);
  }
}

async function writing(dir: string, work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => {
    throw new UserError(`Cannot write the reports to ${dir} (${messageOf(error)}). Give --out a writable folder.`);
  });
}
