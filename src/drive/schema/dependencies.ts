import type { CommonStep } from './workflow.js';

type GraphStep = Pick<CommonStep, 'name' | 'dependsOn'>;

/** The names of the steps that `step` waits for, directly or not, each after those that it waits for itself. */
export function ancestorsOf(step: GraphStep, steps: readonly GraphStep[]): string[] {
  const byName = new Map(steps.map((one) => [one.name, one]));
  const seen = new Set([step.name]);
  const order: string[] = [];
  const visit = (name: string): void => {
    if (seen.has(name)) return;
    seen.add(name);
    byName.get(name)?.dependsOn.forEach(visit);
    order.push(name);
  };
  step.dependsOn.forEach(visit);
  return order;
}

/** Each cycle as a path that ends where it starts. */
export function findCycles(steps: readonly GraphStep[]): string[][] {
  const byName = new Map(steps.map((one) => [one.name, one]));
  const done = new Set<string>();
  const path: string[] = [];
  const cycles: string[][] = [];
  const visit = (name: string): void => {
    if (done.has(name)) return;
    if (path.includes(name)) return void cycles.push([...path.slice(path.indexOf(name)), name]);
    path.push(name);
    byName.get(name)?.dependsOn.forEach(visit);
    path.pop();
    done.add(name);
  };
  for (const { name } of steps) visit(name);
  return cycles;
}
