import { lstat, rename } from 'node:fs/promises';
import { StepFailure, resolveInside } from '../../../sandbox/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { flagParameter, pathParameter, withDefault } from '../parameters.js';
import { withPinnedFolder } from './workspace-files.js';

export const fsMove: Action = defineAction({
  type: 'fs.move',
  description: 'Moves or renames a file or folder.',
  confined: true,
  traits: { breadth: BREADTH.writes, editsFiles: true },
  parameters: {
    from: pathParameter('What to move'),
    to: pathParameter('Its whole new path'),
    overwrite: withDefault(flagParameter('Whether to replace a file that is there'), false),
  },
  limits: {},
  async run({ from, to, overwrite }, _, { shell }) {
    const [source, target] = await Promise.all([
      resolveInside(shell.workspace, from),
      resolveInside(shell.workspace, to),
    ]);
    if (!(await exists(source))) throw new StepFailure(`${from} does not exist. Check the path.`);
    if (`${target}/`.startsWith(`${source}/`)) throw new StepFailure(`${from} cannot be moved into itself.`);
    if (!overwrite && (await exists(target))) {
      throw new StepFailure(`${to} exists already. To replace it, set overwrite: true.`);
    }
    await withPinnedFolder(shell.workspace, source, { create: false }, (old) =>
      withPinnedFolder(shell.workspace, target, { create: true }, (name) => rename(old, name)),
    );
    return { output: `Moved ${from} to ${to}.` };
  },
});

function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}
