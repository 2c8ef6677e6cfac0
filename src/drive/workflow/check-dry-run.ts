import { ancestorsOf } from '../schema/dependencies.js';
import { unknownAmong } from '../schema/value-fields.js';
import type { YamlNode } from '../schema/yaml-node.js';
import type { DraftStep } from './read-steps.js';

/** A dry run leaves no run, so it has only commands and actions: nothing that delivers, claims, asks or pays a model. */
export function checkDryRun(at: YamlNode, name: string, steps: readonly DraftStep[]): void {
  const values = steps.map(({ value }) => value);
  const last = values.find((step) => step.name === name);
  if (!last)
    return at.report(
      unknownAmong(
        'step',
        name,
        values.map((step) => step.name),
      ) ?? '',
    );
  const reached = [name, ...ancestorsOf(last, values)];
  for (const { step } of steps) {
    if (!step || !reached.includes(step.name) || step.traits.mayRunDry) continue;
    at.report(
      `A dry run would run the \`${step.type}\` step ${step.name}, and it runs only commands and actions. Name an earlier step.`,
    );
  }
}
