export { codeBlock, codeSpan } from './sanitise/code.js';
export { markdownLine } from './sanitise/markdown-line.js';
export { markdownText } from './sanitise/markdown-text.js';
export { plainLine, plainText } from './sanitise/plain-text.js';
