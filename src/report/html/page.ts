import { createHash } from 'node:crypto';
import { packageVersion } from '../../system/index.js';
import { type Content, Markup, markup } from './markup.js';
import { BASE_STYLE } from './styles/base.js';

interface Page {
  title: string;
  /** Where the skip link leads. */
  skipTo: { id: string; label: string };
  header: Content;
  main: Content;
  /** Our own text, never a report's. */
  style: string;
  script: string;
}

/** A whole document. Its policy allows its own style and script, by their hashes, and nothing else. */
export function page({ title, skipTo, header, main, script, ...own }: Page): string {
  const style = BASE_STYLE + own.style;
  const allowed = `style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
  const policy = `default-src 'none'; ${allowed}; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
    <html lang="en" data-generator="review-swarm">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${title}</title>
    <style>${new Markup(style)}</style>
    </head>
    <body>
    <a class="skip" href="#${skipTo.id}">${skipTo.label}</a>
    <header>${header}</header>
    <main>${main}</main>
    <footer>Made by review-swarm ${packageVersion()}. Values that look secret are masked.</footer>
    <script>${new Markup(script)}</script>
    </body>
    </html>\n`.source;
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
