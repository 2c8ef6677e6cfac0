import { StepFailure } from '../../sandbox/index.js';
import { currentItem } from '../journal/items.js';
import type { StepState } from '../journal/state.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { StepContext } from './step-type.js';
import type { TemplateValues } from '../templates/find-templates.js';
import { DELIVERY_NAMES, RUN_NAMES, STEP_NAMES } from './template-names.js';

/** All that a step's expressions can read at this moment. */
export function namesFor(context: StepContext, step: StepState): Record<string, unknown> {
  const all = [...context.state.steps.values()];
  const before = new Set(ancestorsOf(step, all));
  const steps = all.filter(({ name }) => before.has(name)).map((each) => [each.name, valuesIn(STEP_NAMES, each)]);
  return {
    vars: context.workflow.vars,
    run: valuesIn(RUN_NAMES, context),
    delivery: valuesIn(DELIVERY_NAMES, context),
    steps: Object.fromEntries(steps),
    ...currentItem(step),
  };
}

function valuesIn<Source>(table: Record<string, { value(source: Source): unknown }>, source: Source): object {
  return Object.fromEntries(Object.entries(table).map(([name, row]) => [name, row.value(source)]));
}

/** The same for its templates, in which a variable goes by its bare name, and what is not text is written as JSON. */
export function templateValues(context: StepContext, step: StepState): TemplateValues {
  let names: Record<string, unknown> | undefined;
  return {
    get(name) {
      if (name.includes('.')) return fieldText(name, (names ??= namesFor(context, step)));
      const bare: Record<string, unknown> = { ...context.workflow.vars, ...currentItem(step) };
      return Object.hasOwn(bare, name) ? asText(bare[name]) : undefined;
    },
  };
}

/** A field of nothing, as of a skipped step, is empty. One that a value lacks is a mistake, and must not pass as empty. */
function fieldText(name: string, names: object): string {
  const path = name.split('.');
  let value: unknown = names;
  for (const [i, field] of path.entries()) {
    if (value === null) return '';
    if (typeof value !== 'object' || !Object.hasOwn(value, field)) {
      throw new StepFailure(
        `{{${name}}} cannot be filled: ${path.slice(0, i).join('.')} has no "${field}". In the schema under \`output\`, make it required or give it a default.`,
      );
    }
    value = Reflect.get(value, field);
  }
  return asText(value);
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
