import { LineCounter, type Node, type YAMLMap, isNode, isPair, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { hasProse } from '../../../languages/index.js';
import { type Script, isBelowComment } from './embedded-scripts.js';

const COMMAND_KEY = /^(run|commands?|bash|(\w+_)?script)$/;
const EXPRESSION = /\$\{\{.*?\}\}/g;
const SAYS_OPTIONAL = /optional|experimental|best.effort|non.?blocking|advisory|informational|allow\w* (to )?fail/i;

/** A step or job with `continue-on-error: true`. */
interface Tolerated {
  line: number;
  guarded: string;
  command?: string;
  commented: boolean;
}

export function readWorkflow(lines: readonly string[]): { scripts: Script[]; tolerated: Tolerated[] } {
  const [scripts, tolerated]: [Script[], Tolerated[]] = [[], []];
  const text = lines.join('\n');
  const lineCounter = new LineCounter();
  const lineOf = (node: Node): number => lineCounter.linePos(node.range?.[0] ?? 0).line;

  visit(parseDocument(text, { lineCounter }), {
    Map(_, step, ancestors) {
      for (const { key, value } of step.items) {
        if (!isScalar(key) || !isNode(value)) continue;
        const hasComment = (node: Node): boolean =>
          hasProse(node.comment ?? '') || [node, key, step].some((each) => isBelowComment(lines, lineOf(each)));
        if (key.value === 'continue-on-error' && isScalar(value) && String(value.value) === 'true') {
          const guarded = labelOf(step, ancestors.at(-1));
          const commented = hasComment(value) || SAYS_OPTIONAL.test(guarded);
          const run = step.get('run');
          const command = typeof run === 'string' ? run.replace(EXPRESSION, 'VALUE') : undefined;
          if (!isOutcomeRead(step, text)) tolerated.push({ line: lineOf(key), guarded, command, commented });
        }
        if (!COMMAND_KEY.test(String(key.value))) continue;
        for (const item of isSeq(value) ? value.items : [value]) {
          if (!isScalar(item) || typeof item.value !== 'string') continue;
          const line = lineOf(item) + (item.type?.startsWith('BLOCK') ? 1 : 0);
          const code = item.value.replace(EXPRESSION, 'VALUE');
          scripts.push({ line, lines: code.split('\n'), commented: hasComment(item) });
        }
      }
    },
  });
  return { scripts, tolerated };
}

function labelOf(step: YAMLMap, parent: unknown): string {
  const jobId = isPair(parent) && isScalar(parent.key) ? parent.key.value : null;
  const labels = [...['name', 'run', 'uses'].map((key) => step.get(key)), jobId];
  return labels.find((label) => typeof label === 'string') ?? 'this job';
}

/** Then the failure is handled, not dropped. */
function isOutcomeRead(step: YAMLMap, workflow: string): boolean {
  const id = step.get('id');
  return typeof id === 'string' && workflow.includes(`steps.${id}.outcome`);
}
