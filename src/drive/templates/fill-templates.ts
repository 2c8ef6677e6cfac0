import { StepFailure, bashCommand } from '../../sandbox/index.js';
import { clip } from '../../system/index.js';
import { RUN_AS_CODE, rewriteCommand } from './bash-scanner.js';
import { type TemplateValues, replaceTemplates } from './find-templates.js';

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

/** Linux takes at most 128 KiB in one variable, and a character is at most 4 bytes. */
const PIECE = /.{1,30000}/gsu;
/** macOS takes 1 MiB of arguments and variables in all. */
export const MAX_BYTES = 768 * 1024;

interface PassedValue {
  name: string;
  variable: string;
  value: string;
}

/**
 * The variables that carry `values` into bash. A long one travels in pieces, which `prelude` joins on the first line.
 */
export function passValues(values: readonly PassedValue[]): { prelude: string; env: Record<string, string> } {
  const env: Record<string, string> = {};
  let prelude = '';
  let bytes = 0;
  for (const { name, variable, value } of values) {
    bytes += Buffer.byteLength(value);
    if (bytes > MAX_BYTES) {
      throw new StepFailure(
        `With {{${name}}}, the values in this command pass ${MAX_BYTES / 1024} KiB, which is more than a program can be started with. Pass it through a file.`,
      );
    }
    if (value.includes('\0')) {
      throw new StepFailure(`{{${name}}} holds a NUL byte, which bash cannot hold. Pass it through a file.`);
    }
    const pieces = value.match(PIECE) ?? [];
    if (pieces.length <= 1) {
      env[variable] = value;
      continue;
    }
    const names = pieces.map((piece, i) => {
      env[`${variable}_${i}`] = piece;
      return `${variable}_${i}`;
    });
    // The whole is not exported, or no program could be started from the script.
    prelude += `${variable}=${names.map((piece) => `$${piece}`).join('')}; unset ${names.join(' ')}; `;
  }
  return { prelude, env };
}
