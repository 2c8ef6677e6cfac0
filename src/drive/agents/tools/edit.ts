import * as z from 'zod/mini';
import { described } from '../../../models/tool-input.js';
import { MASK } from '../../../system/secrets/mask-secret-file.js';
import { plural } from '../../../system/words.js';
import { agentTool } from './agent-tool.js';
import { readInSandbox, writeInSandbox } from './sandbox-files.js';

const pathInput = described(z.string().check(z.minLength(1)), 'A file in the workspace');
const MASK_ADVICE = `${MASK} stands for a secret that you are not shown. Use \`replace\` on the text around it.`;

export const write = agentTool({
  name: 'write',
  description: 'Creates a file, with its folders, or replaces all of it.',
  input: { path: pathInput, content: described(z.string(), 'The whole text') },
  async run({ path, content }, { run }) {
    if (content.includes(MASK)) refuseNewMasks((await readInSandbox(run, path))?.toString('utf8') ?? '', content);
    await writeInSandbox(run, path, Buffer.from(content));
    return `Wrote ${path}.`;
  },
});

export const replace = agentTool({
  name: 'replace',
  description: 'Replaces exact text in a file. It must occur once, unless `all` is set.',
  input: {
    path: pathInput,
    old: described(z.string().check(z.minLength(1)), 'The text as it is, without line numbers'),
    new: described(z.string(), 'What takes its place'),
    all: described(z.optional(z.boolean()), 'Replace every occurrence'),
  },
  async run({ path, old, new: replacement, all }, { run }) {
    // One character for each byte, so that the rest of the file is kept exactly, whatever its encoding.
    const before = (await readInSandbox(run, path))?.toString('latin1');
    if (before === undefined) throw new Error(`${path} does not exist. \`write\` creates a file.`);
    const crlf = before.includes('\r\n') && (!/(?<!\r)\n/.test(before) || !before.includes(asStored(old, false)));
    const parts = before.split(asStored(old, crlf));
    const count = parts.length - 1;
    if (count === 0)
      throw new Error(`${path} does not hold that text. ${old.includes(MASK) ? MASK_ADVICE : 'Read it again.'}`);
    if (count > 1 && !all) throw new Error(`${path} holds that text ${count} times. Give more of it, or set \`all\`.`);
    const after = parts.join(asStored(replacement, crlf));
    refuseNewMasks(before, after);
    await writeInSandbox(run, path, Buffer.from(after, 'latin1'));
    return `Replaced ${plural(count, 'occurrence')} in ${path}.`;
  },
});

function asStored(text: string, crlf: boolean): string {
  return Buffer.from(crlf ? text.replace(/\r?\n/g, '\r\n') : text).toString('latin1');
}

/** A model that writes back what it read would put the mask in place of the secret. */
function refuseNewMasks(before: string, after: string): void {
  if (after.split(MASK).length <= before.split(MASK).length) return;
  throw new Error(`Nothing was written. ${MASK_ADVICE} If you mean that very word, write it with \`run\`.`);
}
