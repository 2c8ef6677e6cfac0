import type { ChangedFile } from '../git/change.js';
import { isSecretFile } from '../system/secrets/mask-secret-file.js';
import type { ReportedChange, ReportedFile } from './report.js';
import type { Sources } from './sources.js';

export async function reportedChange({ change, redactor, maskedPaths }: Sources): Promise<ReportedChange> {
  const { base, head, pr, uncommitted, commits } = change;
  const title = change.title || (commits.length === 1 && !uncommitted ? (commits[0]?.subject ?? '') : '');
  const files = change.files.map((file) => reportedFile(file, maskedPaths.has(file.path) || isSecretFile(file.path)));
  return { base, head, pr, title: await redactor.text(title), uncommitted, files };
}

function reportedFile({ path, oldPath, status, skipped, hunks, notes }: ChangedFile, masked: boolean): ReportedFile {
  return {
    path,
    oldPath,
    status,
    skipped,
    additions: hunks.reduce((sum, hunk) => sum + hunk.newCount, 0),
    deletions: hunks.reduce((sum, hunk) => sum + hunk.oldCount, 0),
    notes: masked && skipped === null ? [...notes, 'values that look secret are masked'] : notes,
  };
}
