// A failure's reason, a question and an agent's reply all quote what a step printed. These let each line be shown once.
import type { RunReport } from './run-report.js';

/** `text` without the lines that `shown` has, counting from its end. A line that was cut with `…` counts as the whole. */
export function withoutRepeats(text: string, shown: string): string {
  const left = new Map<string, number>();
  for (const line of shown.split('\n')) left.set(line.trim(), (left.get(line.trim()) ?? 0) + 1);
  function isRepeat(line: string): boolean {
    const count = left.get(line) ?? 0;
    if (count > 0) left.set(line, count - 1);
    const uncut = line.replace(/^…|…$/, '');
    return line !== '' && (count > 0 || (uncut !== line && uncut !== '' && shown.includes(uncut)));
  }
  const lines = text.trimEnd().split('\n');
  const kept = lines.toReversed().filter((line) => !isRepeat(line.trim()));
  if (kept.length === lines.length) return text.trimEnd();
  return kept
    .reverse()
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

/** What a reason adds to a log. If the log has all that a line introduced, the line ends with a full stop. */
export function reasonBeside(reason: string, log: string): string {
  const rest = withoutRepeats(reason, log);
  return rest === reason.trimEnd() ? rest : rest.replace(/:$/, '.');
}

/** A failed attempt's log ends with the reason. This parts the two, and leaves the output to the log. */
export function partReason(reason: string, log: string): { reason: string; log: string } {
  const bare = (line: string): string => line.trim().replace(/[:.]$/, '');
  const said = reason.trim().split('\n').map(bare);
  const lines = log.trimEnd().split('\n');
  const at = lines.findLastIndex((line) => bare(line) === said[0]);
  const isEnding = reason !== '' && at >= 0 && lines.slice(at).every((line) => said.includes(bare(line)));
  const output = (isEnding ? lines.slice(0, at) : lines).join('\n');
  return { reason: reasonBeside(reason, output), log: output };
}

/** The run's reason, for a report that also shows the failed step: of that step's error, only the first line is left. */
export function reasonBesideSteps({ reason, steps }: RunReport): string | null {
  const failed = steps.find(({ status }) => status === 'failed');
  if (reason === null || !failed?.reason) return reason;
  // A step's name holds only letters, digits, `-` and `_`.
  const opening = new RegExp(`^(The step ${failed.name} failed(?: at item .*?\\))?: ).*`);
  const [first = ''] = failed.reason.split('\n', 1);
  return reason
    .split('\n')
    .map((line) => line.replace(opening, (_, start: string) => start + first.replace(/:$/, '.')))
    .join('\n');
}

/** Whether the run's reason holds all of an agent's reply. */
export function quotesReply(runReason: string | null, reply: string): boolean {
  return reply.trim() !== '' && runReason !== null && runReason.includes(`"${reply.replace(/\s+/g, ' ').trim()}"`);
}
