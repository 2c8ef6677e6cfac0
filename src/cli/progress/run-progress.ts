import { randomUUID } from 'node:crypto';
import type { ProjectOptions } from '../../drive/index.js';
import {
  type RunProgress,
  attemptMark,
  duration,
  nameColumns,
  plainLine,
  plainText,
  statusMarks,
} from '../../report/index.js';
import { type Environment, clipStart } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { type LiveRow, type ProgressStream, busyRow, isLive, liveLines } from './live-lines.js';

interface RunView {
  update: (event: RunProgress) => void;
  stop: () => void;
}

type Ended = Extract<RunProgress, { kind: 'ended' }>;

/** The whole of a step's output is in its log file. */
const GROUP_CHARACTERS = 1_000_000;
/** A write for each line takes minutes over a step that prints millions. */
const SOME_LINES = /(?:[^\n]*\n){1,1000}/g;

/** Gives `use` drive's options for this command, and shows the progress on standard error while it works. */
export async function withProgress<Result>(
  { cwd, startDir, env, signal, stderr }: Invocation,
  use: (options: ProjectOptions) => Promise<Result>,
): Promise<Result> {
  const view = createRunView(stderr, env);
  try {
    return await use({ cwd, startDir, env, signal, onProgress: view.update });
  } finally {
    view.stop();
  }
}

/** Live rows on a terminal, a folded group for each step on Actions, and prefixed lines anywhere else. */
function createRunView(stream: ProgressStream, env: Environment): RunView {
  if (env.GITHUB_ACTIONS === 'true') return groupView(stream);
  return isLive(stream, env) ? liveView(stream, env) : logView(stream);
}

function logView(stream: ProgressStream): RunView {
  const say = (step: string, text: string): unknown => stream.write(`[${plainLine(step)}] ${text}\n`);
  return {
    update(event) {
      if (event.kind === 'notice') stream.write(`${plainText(event.text)}\n`);
      else if (event.kind === 'started') say(event.step, startOf(event));
      else if (event.kind === 'ended') say(event.step, outcome(event));
      else {
        const prefix = `[${plainLine(event.step)}] │ `;
        for (const [lines] of plainText(event.text).replace(/\n?$/, '\n').matchAll(SOME_LINES))
          stream.write(`${prefix}${lines.slice(0, -1).split('\n').join(`\n${prefix}`)}\n`);
      }
    },
    stop: () => undefined,
  };
}

/** Steps run together and groups cannot nest, so each step's output is held until it ends. */
function groupView(stream: ProgressStream): RunView {
  const held = new Map<string, string>();
  const lines = logView(stream);
  return {
    update(event) {
      if (event.kind === 'output') {
        held.set(event.step, clipStart((held.get(event.step) ?? '') + event.text, GROUP_CHARACTERS));
      } else if (event.kind === 'ended' && held.has(event.step)) {
        const resume = randomUUID();
        const output = plainText(held.get(event.step) ?? '').trimEnd();
        stream.write(`::group::${plainLine(event.step)} · ${outcome(event)}\n`);
        stream.write(`::stop-commands::${resume}\n${output}\n::${resume}::\n::endgroup::\n`);
        held.delete(event.step);
      } else {
        if (event.kind === 'started' && held.has(event.step))
          held.set(event.step, held.get(event.step) + attemptMark(event.attempt, false));
        lines.update(event);
      }
    },
    stop: () => undefined,
  };
}

function liveView(stream: ProgressStream, env: Environment): RunView {
  const steps = new Map<string, { since: number; doing: string } | Ended>();
  const rows = (): LiveRow[] => {
    const width = nameColumns([...steps.keys()]);
    const all = [...steps].map(([name, row]) => ({ name, label: `${name.padEnd(width)} · `, row }));
    return [
      ...all.flatMap(({ name, label, row }) =>
        'since' in row ? [] : { ...statusMarks[row.status], name, text: label + outcome(row) },
      ),
      ...all.flatMap(({ name, label, row }) =>
        'since' in row ? { ...busyRow(label, row.since, row.doing), name } : [],
      ),
    ];
  };
  let live = liveLines(stream, env, rows);
  return {
    update(event) {
      if (event.kind === 'notice') {
        live.stop();
        stream.write(`${plainText(event.text)}\n`);
        live = liveLines(stream, env, rows);
      } else if (event.kind === 'output') {
        const row = steps.get(event.step);
        // The timer draws it: a step can print faster than a terminal.
        if (row && 'since' in row)
          row.doing =
            event.text
              .trimEnd()
              .split(/[\r\n]/)
              .at(-1)
              ?.slice(0, 300) ?? '';
        return;
      } else steps.set(event.step, event.kind === 'ended' ? event : { since: Date.now(), doing: startOf(event) });
      live.redraw();
    },
    stop: () => live.stop(),
  };
}

function startOf({ attempt, item }: Extract<RunProgress, { kind: 'started' }>): string {
  if (item) return `item ${item.number} of ${item.of}`;
  return attempt > 1 ? `attempt ${attempt}` : 'started';
}

function outcome({ status, durationMs }: Ended): string {
  return status === 'skipped' ? status : `${status === 'pending' ? 'interrupted' : status} · ${duration(durationMs)}`;
}
