import * as z from 'zod/mini';
import { StepFailure } from '../../../sandbox/index.js';
import { clip, plural } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { flagParameter, pathParameter, textParameter, verbatim, withDefault } from '../parameters.js';
import { withFile } from './workspace-files.js';

const sought = verbatim.check(z.refine((value) => value !== '', 'This is empty. Give the text to replace.'));

export const fsReplace: Action = defineAction({
  type: 'fs.replace',
  description: 'Replaces exact text in a file. Fails if the text is absent.',
  confined: true,
  traits: { breadth: BREADTH.edits, editsFiles: true },
  parameters: {
    path: pathParameter('The file'),
    find: textParameter('The exact text, not a pattern', sought),
    replace: textParameter('What takes its place', verbatim),
    all: withDefault(flagParameter('Whether the text may occur more than once'), false),
  },
  limits: {},
  run: ({ path, find, replace, all }, _, { shell }) =>
    withFile(shell.workspace, path, 'edit', async (file) => {
      const parts = (await file.readFile('latin1')).split(asBytes(find));
      const found = parts.length - 1;
      const shown = JSON.stringify(clip(find, 80));
      if (found === 0) throw new StepFailure(`${path} does not hold ${shown}. Give the text exactly as it is there.`);
      if (found > 1 && !all) {
        throw new StepFailure(`${path} holds ${shown} ${found} times. Give more of the text, or set all: true.`);
      }
      const content = Buffer.from(parts.join(asBytes(replace)), 'latin1');
      await file.write(content, 0, content.length, 0);
      await file.truncate(content.length);
      return { output: `Replaced ${plural(found, 'occurrence')} in ${path}.` };
    }),
});

/** One character a byte, so that the rest of a file that is not UTF-8 stays as it is. */
function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}
