import { plainText } from './sanitise/plain-text.js';

/** A path as part of a URL that can stand in a Markdown link or a terminal hyperlink, and that spells no token. */
export function encodePath(path: string): string {
  const unsafe = plainText(path) === path ? /[^\w./-]/gu : /[^a-zA-Z\d./]/gu;
  return path.replace(unsafe, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
