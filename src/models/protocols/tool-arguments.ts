import { parseJson } from '../../system/index.js';

/** A tool call's arguments, or undefined when they are not JSON. Models write nothing for a call that needs none. */
export function parseArguments(text: string): unknown {
  return text.trim() === '' ? {} : parseJson(text);
}

/** What the history repeats. Servers reject a conversation that holds broken arguments, even the model's own. */
export function argumentsToEcho(text: string): object {
  const input = parseArguments(text);
  return typeof input === 'object' && input !== null && !Array.isArray(input) ? input : {};
}
