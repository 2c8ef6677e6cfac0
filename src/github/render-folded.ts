import { renderTranscript } from '../report/render-transcript.js';
import { renderVerdict } from '../report/render-verdict.js';
import type { LensResult, Report } from '../review/report.js';

/** The verdict, then each transcript in a fold. It ends with no token, which would speak for one lens alone. */
export function renderFolded(report: Report, maxLength: number, blobUrl: string): string {
  const verdict = renderVerdict(report, { maxLength: maxLength / 3, blobUrl });
  const parts = report.lenses.map((lens) => ({ lens, text: renderTranscript(report, lens, { blobUrl }) }));
  let left = maxLength - verdict.length - parts.reduce((sum, { lens }) => sum + fold(lens, '').length, 0);
  // Shortest first, so that what a short transcript leaves of its share goes to the long ones.
  for (const [i, part] of parts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    part.text = renderTranscript(report, part.lens, { maxLength: left / (parts.length - i), blobUrl });
    left -= part.text.length;
  }
  return verdict + parts.map(({ lens, text }) => fold(lens, text)).join('');
}

function fold({ name, verdict }: LensResult, text: string): string {
  return `\n\n<details><summary>${name}: ${verdict}</summary>\n\n${text}\n\n</details>`;
}
