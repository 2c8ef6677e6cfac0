import { breakSignals } from './break-signals.js';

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

// oxlint-disable no-control-regex -- finding control characters is this file's job
const COLOUR_CODE = /\x1b\[[\d;]*m/g;
/** Joiners and emoji selectors stay, since Persian, Indic scripts and emoji are spelled with them. */
const UNSEEN = /(?![\t\n]|\u200c|\u200d|\ufe0e|\ufe0f)[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/**
 * Spells out what a terminal would obey or a reader would miss. A bidi control in a change is worth seeing, and
 * removing it would join what stands on either side. Colour codes, common in a program's error output, are dropped.
 */
export function showControls(text: string): string {
  return text.replace(COLOUR_CODE, '').replaceAll('\r\n', '\n').replace(UNSEEN, spell);
}

function spell(character: string): string {
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
}
