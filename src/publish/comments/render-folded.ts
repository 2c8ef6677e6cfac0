import { renderTranscript, renderVerdict } from '../../report/index.js';
import type { LensResult, Report } from '../../review/index.js';

/** The verdict, then the transcript of each of `lenses` in a fold. It ends with no token, which would speak for one lens alone. */
export function renderFolded(
  report: Report,
  lenses: readonly LensResult[],
  maxLength: number,
  blobUrl: string,
): string {
  const verdict = renderVerdict(report, { maxLength: maxLength / 3, blobUrl });
  const parts = lenses.map((lens) => ({ lens, text: renderTranscript(report, lens, { blobUrl }) }));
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
