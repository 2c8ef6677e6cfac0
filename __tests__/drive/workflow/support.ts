import { describeProblem } from '../../../src/config/source.js';
import { parseWorkflow } from '../../../src/drive/workflow/parse-workflow.js';

export const NO_CHOICES = { workflow: null, vars: {}, models: [] };

export function filesOf(text, policy) {
  return { workflow: { file: 'w.yaml', text }, policy: policy === undefined ? null : { file: 'p.yaml', text: policy } };
}

/** One workflow, whose first step is on the third line after `head`. */
export function fileWith(steps, head = []) {
  return [...head, 'workflows:', '  - name: w', '    steps:', ...steps.map((step) => `      - ${step}`), ''].join('\n');
}

export function shell(name, more = 'command: echo') {
  return `{ name: ${name}, type: deterministic, ${more} }`;
}

export function parse(text, choices = {}) {
  return parseWorkflow(
    filesOf(text),
    { ...NO_CHOICES, ...choices },
    { root: '/repo', startDir: '/start', home: '/home' },
  );
}

export function said({ problems }) {
  return problems.map(describeProblem);
}
