import { plural } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { pathParameter, textParameter, verbatim } from '../parameters.js';
import { withFile } from './workspace-files.js';

export const fsWrite: Action = defineAction({
  type: 'fs.write',
  description: 'Writes a file, in place of any that is there. Makes its folders.',
  confined: true,
  traits: { breadth: BREADTH.writes, editsFiles: true },
  parameters: { path: pathParameter('The file'), content: textParameter('The exact text', verbatim) },
  limits: {},
  async run({ path, content }, _, { shell }) {
    await withFile(shell.workspace, path, 'write', (file) => file.writeFile(content));
    return { output: `Wrote ${plural(Buffer.byteLength(content), 'byte')} to ${path}.` };
  },
});
