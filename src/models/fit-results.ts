import { estimateTokens } from './budget.js';
import type { ToolResult } from './model.js';

const CUT = '\n[Cut: the context is full.]';

/** Shortens the longest results until all fit in `room` tokens. The same array comes back if they do already. */
export function fitResults(results: readonly ToolResult[], room: number): readonly ToolResult[] {
  const size = ({ output }: ToolResult): number => estimateTokens(output);
  if (results.reduce((sum, result) => sum + size(result), 0) <= room) return results;
  const outputs = new Map<ToolResult, string>();
  let left = room;
  for (const [i, result] of results.toSorted((a, b) => size(a) - size(b)).entries()) {
    const share = Math.max(0, left / (results.length - i) - estimateTokens(CUT));
    const start = Buffer.from(result.output)
      .subarray(0, share * 3)
      .toString('utf8');
    const output = size(result) <= share ? result.output : start.slice(0, Math.max(0, start.lastIndexOf('\n'))) + CUT;
    outputs.set(result, output);
    left -= estimateTokens(output);
  }
  return results.map((result) => ({ ...result, output: outputs.get(result) ?? CUT }));
}
