import * as z from 'zod/mini';
import { described } from '../../../models/index.js';
import { OutputTail } from '../../../sandbox/index.js';
import { clipStart } from '../../../system/index.js';
import { execInStep } from '../agent-kind.js';
import { agentTool } from './agent-tool.js';

const DEFAULT_SECONDS = 600;
const MOST_SECONDS = 7200;
const SHOWN_CHARACTERS = 16_000;
/** More is masked than is shown, so that the cut cannot take away what marks a key as one. */
const MASKED_CHARACTERS = 64_000;

export const runCommand = agentTool({
  name: 'run',
  description:
    'Runs a bash command, and shows its exit code and the end of its output. Each call is a new shell, and what it ' +
    'starts in the background ends with it.',
  input: {
    command: described(z.string().check(z.minLength(1)), 'The command'),
    seconds: described(z.optional(z.coerce.number().check(z.gte(0))), `Its time limit. By default, ${DEFAULT_SECONDS}`),
  },
  async run({ command, seconds }, { run, redactor }) {
    const limit = Math.min(seconds || DEFAULT_SECONDS, MOST_SECONDS);
    const output = new OutputTail(MASKED_CHARACTERS);
    const log = (text: string): void => {
      output.add(text);
      run.log(text);
    };
    const deadline = AbortSignal.timeout(Math.ceil(limit * 1000));
    const signal = AbortSignal.any([run.signal, deadline]);
    const ending = await execInStep(run, ['bash', '-c', command], { log, signal }).then(
      ({ code }) => (code === null ? 'Ended by a signal.' : `Exit code ${code}.`),
      (error: unknown) => (error === deadline.reason ? `Stopped at its limit of ${limit} s.` : Promise.reject(error)),
    );
    if (/[^\n]$/.test(output.text)) run.log('\n');
    return `${ending}\n${clipStart(await redactor.text(output.text), SHOWN_CHARACTERS)}`.trimEnd();
  },
});
