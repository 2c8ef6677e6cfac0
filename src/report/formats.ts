import type { Report } from '../review/report.js';
import { encodePath } from './encode-path.js';
import { renderJson } from './render-json.js';
import { renderMarkdown } from './render-markdown.js';
import { renderSarif } from './render-sarif.js';
import { renderTerminal, type TerminalOptions } from './render-terminal.js';
import { renderTranscript } from './render-transcript.js';

type Renderer = (report: Report, terminal: TerminalOptions) => string;

const renderers = {
  text: renderTerminal,
  markdown: (report) => renderMarkdown(report),
  json: renderJson,
  sarif: renderSarif,
} satisfies Record<string, Renderer>;

export type Format = keyof typeof renderers;

/** The values of `--format`. What each returns ends with a newline. */
export const formats: Record<Format, Renderer> = renderers;

/** What `--out` writes, by file name. No lens's name can lead out of the folder. */
export function reportFiles(report: Report): Map<string, string> {
  const files = new Map<string, string>();
  for (const lens of report.lenses) {
    files.set(`${encodePath(lens.name).replaceAll('/', '%2F')}.md`, `${renderTranscript(report, lens)}\n`);
  }
  return files.set('report.json', renderJson(report));
}
