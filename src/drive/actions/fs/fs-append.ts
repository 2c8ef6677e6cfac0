import { plural } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { pathParameter, textParameter, verbatim } from '../parameters.js';
import { withFile } from './workspace-files.js';

export const fsAppend: Action = defineAction({
  type: 'fs.append',
  description: 'Adds text to the end of a file. Makes the file if needed.',
  confined: true,
  traits: { breadth: BREADTH.edits, editsFiles: true },
  parameters: { path: pathParameter('The file'), content: textParameter('The exact text', verbatim) },
  limits: {},
  async run({ path, content }, _, { shell }) {
    await withFile(shell.workspace, path, 'append', (file) => file.writeFile(content));
    return { output: `Added ${plural(Buffer.byteLength(content), 'byte')} to ${path}.` };
  },
});
