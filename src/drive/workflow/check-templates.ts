import { nearest } from '../../system/unknown-name.js';
import { RUN_AS_CODE, rewriteCommand } from './bash/rewrite-command.js';
import { findTemplates } from './find-templates.js';
import { unknownAmong } from './schema/read-names.js';
import type { Uses } from './schema/uses.js';

export interface TemplateScope {
  /** Null for one that is declared and has no value. */
  vars: ReadonlyMap<string, string | null>;
  /** Whether it is about to run, and so needs the values. */
  chosen: boolean;
  /** Null for a preparation. */
  steps: { all: readonly string[]; own: string; before: () => readonly string[] } | null;
}

/** Reports each template that could not be filled, and returns the names of all. */
export function checkTemplates({ texts, commands }: Uses, reach: TemplateScope): string[] {
  const inTexts = texts.flatMap((at) =>
    findTemplates(typeof at.value === 'string' ? at.value : '').map(({ name }) => ({ at, name, use: 'text' })),
  );
  const inCommands = commands.flatMap(({ at, command }) =>
    rewriteCommand(command, () => '').slots.map((slot) => ({ at, ...slot })),
  );
  return [...inTexts, ...inCommands].map(({ at, name, use }) => {
    const written = findTemplates(String(at.value)).find((template) => template.name === name)?.written;
    const problem = name.includes('.') ? outputProblem(name, reach.steps) : variableProblem(name, reach);
    if (problem) at.report(`{{${name}}} ${problem}`, written);
    if (use === 'code') at.report(`{{${name}}} ${RUN_AS_CODE}`, written);
    return name;
  });
}

function variableProblem(name: string, { vars, chosen }: TemplateScope): string | null {
  if (vars.has(name)) return chosen && vars.get(name) === null ? `has no default. Pass --var ${name}=VALUE.` : null;
  const guess = nearest(name, [...vars.keys()]);
  return `is not a known variable.${guess ? ` Did you mean "${guess}"?` : ''} Declare it under "vars", or pass --var ${name}=VALUE.`;
}

function outputProblem(name: string, steps: TemplateScope['steps']): string | null {
  const step = /^steps\.([^.]+)\.output$/.exec(name)?.[1];
  if (step === undefined) return 'is not a template that drive knows. Write {{NAME}} or {{steps.NAME.output}}.';
  if (steps === null) return 'cannot be filled in a preparation, which runs before every step. Use it in a step.';
  const unknown = unknownAmong('step', step, steps.all);
  if (unknown) return `cannot be filled. ${unknown}`;
  if (step === steps.own) return 'is the output of this very step. Name an earlier one.';
  return steps.before().includes(step) ? null : `may not exist yet. Add "${step}" to this step's "dependsOn".`;
}
