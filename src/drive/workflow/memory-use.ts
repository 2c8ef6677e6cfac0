import type { Workflow } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import type { NamePath } from '../templates/expression.js';
import { findTemplates } from '../templates/find-templates.js';
import type { DraftStep } from './read-steps.js';

/** The places in a step that read `run.memory`. */
export function memoryReads({ uses }: DraftStep): YamlNode[] {
  const places = [...uses.texts, ...uses.commands.map(({ at }) => at)];
  // With no field, or with `*`, an expression reads all of `run`.
  const isMemory = ([root, field]: NamePath): boolean => root === 'run' && (field ?? 'memory') === 'memory';
  return [
    ...places.filter(({ value }) => findTemplates(String(value)).some(({ name }) => name === 'run.memory')),
    ...uses.expressions.flatMap(({ at, expression }) => (expression.reads.some(isMemory) ? at : [])),
  ];
}

/** Nothing for a workflow that neither reads the memory nor claims a task. */
export function memoryUseOf(steps: readonly DraftStep[]): Pick<Workflow, 'memory'> {
  const isRead = steps.some((step) => memoryReads(step).length > 0);
  if (!isRead && !steps.some(({ step }) => step?.traits.claims)) return {};
  const agentSteps = steps.flatMap(({ value, uses }) => (uses.agents.length > 0 ? value.name : []));
  return { memory: { isRead, agentSteps } };
}
