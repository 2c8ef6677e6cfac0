import { breakSignals } from './break-signals.js';
import { showControls } from './show-controls.js';

/** Untrusted text for a terminal, a log or an annotation. Applying it twice changes nothing more. */
export function plainText(text: string): string {
  return breakSignals(showControls(text));
}

/** As `plainText`, on one line and trimmed. */
export function plainLine(text: string): string {
  const lines = showControls(text).replaceAll('\t', ' ').split('\n');
  const filled = lines.map((line) => line.trim()).filter((line) => line !== '');
  return breakSignals(filled.join(' '));
}
