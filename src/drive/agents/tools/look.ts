import * as z from 'zod/mini';
import { described, optionalLine, optionalText } from '../../../models/tool-input.js';
import { clip } from '../../../system/words.js';
import { execInStep } from '../agent-run.js';
import { agentTool } from './agent-tool.js';
import { readInSandbox } from './sandbox-files.js';

const LINES_AT_ONCE = 500;
const LONGEST_LINE = 1_000;
const MOST_MATCHES = 200;
const GIT = ['git', '-c', 'core.quotePath=false'];

export const read = agentTool({
  name: 'read',
  description: `Shows up to ${LINES_AT_ONCE} lines of a text file, each after its number and a tab.`,
  input: {
    path: described(z.string().check(z.minLength(1)), 'The file'),
    from: optionalLine('The first line. By default, 1'),
    to: optionalLine('The last line'),
  },
  async run({ path, from, to }, { run, redactor }) {
    const bytes = await readInSandbox(run, path);
    if (!bytes) throw new Error(`${path} does not exist. \`list\` shows what does.`);
    if (bytes.includes(0)) throw new Error(`${path} is binary.`);
    if (bytes.length === 0) return `${path} is empty.`;
    // The whole file is masked first: a range may hold only the middle of a key.
    const lines = await redactor.file(
      [path],
      bytes
        .toString('utf8')
        .replace(/\r?\n$/, '')
        .split(/\r?\n/),
    );
    const first = Math.floor(from || 1);
    const shown = lines.slice(first - 1, Math.min(to || Infinity, first - 1 + LINES_AT_ONCE));
    const numbered = shown.map((line, i) => `${first + i}\t${clip(line, LONGEST_LINE)}`);
    return [...numbered, ...(shown.length < lines.length ? [`[The file has ${lines.length} lines.]`] : [])].join('\n');
  },
});

export const list = agentTool({
  name: 'list',
  description: 'Lists the files under a folder, at any depth, except those that git ignores.',
  input: { path: optionalText('A folder or a glob. By default, everything') },
  async run({ path }, { run }) {
    const flags = ['--cached', '--others', '--exclude-standard'];
    const { code, stdout, stderr } = await execInStep(run, [...GIT, 'ls-files', ...flags, '--', path || '.']);
    if (code !== 0) throw new Error(stderr.trim());
    return stdout.trimEnd() || 'No files.';
  },
});

export const grep = agentTool({
  name: 'grep',
  description: 'Finds the lines that match a pattern, in the text files that git does not ignore.',
  input: {
    pattern: described(z.string().check(z.minLength(1)), 'A POSIX extended regular expression'),
    path: optionalText('A file, a folder or a glob. By default, everything'),
  },
  async run({ pattern, path }, { run, redactor }) {
    const flags = ['--untracked', '--no-color', '--no-column', '-nIzE', '-e', pattern];
    const { code, stdout, stderr } = await execInStep(run, [...GIT, 'grep', ...flags, '--', path || '.']);
    if (code === 1) return 'No matches.';
    if (code !== 0) throw new Error(stderr.trim());
    const matches = stdout
      .split('\n')
      .map((row) => row.split('\0'))
      .filter((row) => row.length >= 3);
    const shown = await Promise.all(
      matches.slice(0, MOST_MATCHES).map(async ([file = '', line, text = '']) => {
        const [masked = ''] = await redactor.file([file], [text]);
        return `${file}:${line}:${clip(masked, LONGEST_LINE)}`;
      }),
    );
    return [...shown, ...(matches.length > shown.length ? ['[There are more. Ask for less.]'] : [])].join('\n');
  },
});
