import { bashCommand } from '../../sandbox/shell.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { clip } from '../../system/words.js';
import { passValues } from './bash/pass-values.js';
import { RUN_AS_CODE, rewriteCommand } from './bash/rewrite-command.js';
import { replaceTemplates } from './find-templates.js';
import type { TemplateValues } from './workflow.js';

/** Fills each template once: braces in a value stay as they are. */
export function fillText(text: string, values: TemplateValues): string {
  return replaceTemplates(text, (name) => valueOf(name, values));
}

export function fillParams(params: Record<string, unknown>, values: TemplateValues): Record<string, unknown> {
  return mapTexts(params, (text) => fillText(text, values));
}

/** Changes every text in `params`, at any depth. Keys stay. */
export function mapTexts(params: object, change: (text: string) => string): Record<string, unknown> {
  const visit = (value: unknown): unknown => {
    if (typeof value === 'string') return change(value);
    if (Array.isArray(value)) return value.map(visit);
    return typeof value === 'object' && value !== null ? mapTexts(value, change) : value;
  };
  return Object.fromEntries(Object.entries(params).map(([key, value]) => [key, visit(value)]));
}

/** No value is ever part of the script: each template becomes a reference to a variable in `env`. */
export function fillCommand(command: string, values: TemplateValues): { argv: string[]; env: Record<string, string> } {
  const variables = new Map<string, string>();
  const { script, slots } = rewriteCommand(command, (name) => {
    const variable = variables.get(name) ?? `REVIEW_SWARM_VALUE_${variables.size}`;
    variables.set(name, variable);
    return variable;
  });
  for (const { name, use } of slots) {
    const value = valueOf(name, values);
    if (use === 'code') throw new StepFailure(`{{${name}}} ${RUN_AS_CODE}`);
    if (use === 'number' && !/^\s*[+-]?\d+\s*$/.test(value)) {
      throw new StepFailure(
        `{{${name}}} stands in arithmetic, where bash would evaluate it, and ${JSON.stringify(clip(value, 60))} is not a whole number. Give it one.`,
      );
    }
  }
  const { prelude, env } = passValues(
    [...variables].map(([name, variable]) => ({ name, variable, value: valueOf(name, values) })),
  );
  return { argv: bashCommand(prelude + script), env };
}

function valueOf(name: string, values: TemplateValues): string {
  const value = values.get(name);
  if (value === undefined) throw new StepFailure(`{{${name}}} has no value. Run "drive check" to see why.`);
  return value;
}
