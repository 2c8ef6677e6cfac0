import { serve as serveTasks } from '../../drive/index.js';
import { type RunProgress, duration, plainLine, plainText } from '../../report/index.js';
import type { Invocation } from '../command-line.js';
import type { FileFlags } from './flags.js';

interface ServeFlags extends Omit<FileFlags, 'file' | 'workflow'> {
  allow?: string[];
  port: number;
  concurrency: number;
}

/** It exits with 0 when it is told to stop. */
export async function serve(flags: ServeFlags, { stdout, stderr, ...place }: Invocation): Promise<number> {
  const { allow = ['shipped:team'], var: vars, model: models, deliver, announce, port, concurrency } = flags;
  const log = (prefix: string, event: RunProgress): void => {
    const lines = describe(event)?.split('\n') ?? [];
    for (const line of lines) stderr.write(`${prefix}${line}\n`);
  };
  await serveTasks(
    { ...place, announce, onProgress: (event) => log('', event) },
    {
      workflows: { allow, vars, models, deliver },
      port,
      concurrency,
      onRunProgress: (run, event) => log(`[${run}] `, event),
      onListening({ url, branch, workflows }) {
        const text = `Listening on ${url}. Tasks start from the tip of ${branch}, and may run: ${workflows.join(', ')}.`;
        // On one line, so that a script can read it while the server runs.
        const json = JSON.stringify({ version: 1, url, branch, workflows });
        stdout.write(`${flags.format === 'json' ? json : plainLine(text)}\n`);
      },
    },
  );
  return 0;
}

/** What steps print is left to their logs. */
function describe(event: RunProgress): string | null {
  if (event.kind === 'notice') return plainText(event.text);
  if (event.kind !== 'ended') return null;
  const outcome = event.status === 'pending' ? 'interrupted' : event.status;
  return `${plainLine(event.step)}: ${outcome}, ${duration(event.durationMs)}`;
}
