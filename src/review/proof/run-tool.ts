import * as z from 'zod/mini';
import { described } from '../../models/index.js';
import { clipStart } from '../../system/index.js';
import { type ToolMaker, defineTool } from '../tools/define-tool.js';
import { endingOf } from './compare-runs.js';
import type { Prover } from './prover.js';
import { COMMAND_LIMIT_MS, isPlainPath } from './reproduction.js';

const SHOWN_CHARACTERS = 8000;

/** The one tool that runs anything. Only a review that proves has it. */
export function runTool(prover: Prover): ToolMaker {
  return defineTool({
    name: 'run',
    description:
      'Runs a bash command at the root of a checkout, in a sandbox with the dependencies installed and no network. Use it to ' +
      "try the code, and to read a dependency's source. Each call starts from the commit's own files.",
    input: {
      command: z.string(),
      files: described(z.optional(z.array(z.object({ path: z.string(), text: z.string() }))), 'Written first'),
      ref: z.optional(z.enum(['head', 'base'])),
    },
    async run({ command, files = [], ref = 'head' }, { redactor }) {
      const bad = files.find(({ path }) => !isPlainPath(path));
      if (bad)
        throw new Error(`Write ${JSON.stringify(bad.path)} relative to the repository's root, with no "." or "..".`);
      const overlay = Object.fromEntries(files.map(({ path, text }) => [path, text]));
      const run = await prover.shared('models', ref).run({ command, files: overlay, limitMs: COMMAND_LIMIT_MS });
      return [
        await redactor.text(`It ${endingOf(run)}.`),
        clipStart(await redactor.text(run.output), SHOWN_CHARACTERS),
      ];
    },
  });
}
