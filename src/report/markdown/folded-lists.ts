import type { LensResult, ReportedChange, ReportedFile } from '../../review/index.js';
import { plural } from '../../system/index.js';
import { codeSpan } from '../sanitise/code.js';
import { markdownLine } from '../sanitise/markdown.js';
import { folded, joinBlocks, list, titledList } from './blocks.js';

export function whatWasRead({ files }: ReportedChange, lens: LensResult): string {
  const unreviewed = new Set(lens.unreviewed);
  const read = files.filter((file) => file.skipped === null && !unreviewed.has(file.path));
  const skipped = files.filter((file) => file.skipped !== null);
  const counts = [plural(read.length, 'file'), plural(lens.probes.length, 'probe')];
  if (lens.model !== null) counts.push(plural(lens.read.length, 'tool call'));
  return folded(
    `What this lens ${lens.error === null ? 'read' : 'was given'}: ${counts.join(', ')}`,
    joinBlocks(
      titledList(filesTitle(lens), read.map(fileItem)),
      titledList('Files that the model did not review', lens.unreviewed.map(codeSpan)),
      titledList('Files skipped', skipped.map(fileItem)),
      titledList('Probes', lens.probes.map(codeSpan)),
      titledList('Tool calls', lens.read.map(codeSpan)),
    ),
  );
}

export function whatWasDropped({ dropped }: LensResult): string {
  return folded(
    `Dropped: ${plural(dropped.length, 'finding')} whose evidence did not check out`,
    list(
      dropped.map(({ severity, title, reason }) => `${severity} · ${markdownLine(title)} · ${markdownLine(reason)}`),
    ),
  );
}

export function skippedFiles({ files }: ReportedChange): string {
  const skipped = files.filter((file) => file.skipped !== null);
  return folded(`${plural(skipped.length, 'file')} skipped`, list(skipped.map(fileItem)));
}

function filesTitle({ model, probes, error }: LensResult): string {
  if (model === null && probes.length === 0) return 'Files of the change, which no model and no probe read';
  if (model === null) return 'Files of the change, seen only by probes: no model read them';
  return error === null ? 'Files of the change' : 'Files of the change, which the lens may not have read to the end';
}

function fileItem(file: ReportedFile): string {
  const status = file.oldPath === null ? file.status : `${file.status} from ${codeSpan(file.oldPath)}`;
  const detail = file.skipped === null ? `+${file.additions} −${file.deletions}` : markdownLine(file.skipped);
  return [codeSpan(file.path), status, detail, ...file.notes.map(markdownLine)].join(' · ');
}
