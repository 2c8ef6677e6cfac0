import type { LensVerdict, Report } from '../review/report.js';
import { fits } from './markdown/fit.js';
import type { MarkdownOptions } from './markdown/options.js';
import { renderTranscript } from './render-transcript.js';
import { renderVerdict } from './render-verdict.js';

const SEPARATOR = '\n\n---\n\n';
const RANK: Record<LensVerdict, number> = { pass: 0, error: 1, fail: 2 };

/**
 * The verdict and every transcript, as one document with a final newline. Teams merge on a last line of
 * `REVIEW_PASSED`, so the worst transcript comes last.
 */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { blobUrl } = options;
  const parts = report.lenses
    .toSorted((a, b) => RANK[a.verdict] - RANK[b.verdict])
    .map((lens) => ({ lens, text: renderTranscript(report, lens, { blobUrl }) }));
  const document = (verdict: string): string => {
    const shown = parts.filter(({ text }) => text !== '');
    const texts = shown.map(({ text }) => text);
    // The worst may not have fitted, or the swarm may be held up by something that is no lens.
    const misleads = report.verdict !== 'passed' && shown.at(-1)?.lens.verdict === 'pass';
    return verdict && `${(misleads ? [...texts, verdict] : [verdict, ...texts]).join(SEPARATOR)}\n`;
  };
  const unlimited = document(renderVerdict(report, { blobUrl }));
  if (fits(unlimited, options)) return unlimited;

  let room = minus(options, '\n');
  const verdict = renderVerdict(report, share(room, parts.length > 0 ? 2 : 1)) || renderVerdict(report, room);
  room = minus(room, verdict);
  // Shortest first, so that what a short transcript leaves of its share goes to the long ones.
  for (const [i, part] of parts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    part.text = renderTranscript(report, part.lens, minus(share(room, parts.length - i), SEPARATOR));
    if (part.text) room = minus(room, SEPARATOR + part.text);
  }
  return document(verdict);
}

function minus({ maxLength = Infinity, maxBytes = Infinity, blobUrl }: MarkdownOptions, text: string): MarkdownOptions {
  return { blobUrl, maxLength: maxLength - text.length, maxBytes: maxBytes - Buffer.byteLength(text) };
}

function share({ maxLength = Infinity, maxBytes = Infinity, blobUrl }: MarkdownOptions, ways: number): MarkdownOptions {
  return { blobUrl, maxLength: maxLength / ways, maxBytes: maxBytes / ways };
}
