import { findTemplates } from '../find-templates.js';
import type { TemplateSlot } from './judge-words.js';
import { BashScanner } from './scanner.js';

export const RUN_AS_CODE = `stands where a shell would run its value as code. Pass it as an argument, as in: sh -c 'echo "$1"' sh {{name}}`;

/** Turns each template into a reference to a variable, quoted as its place needs. Those in comments stay. */
export function rewriteCommand(
  command: string,
  variableOf: (name: string) => string,
): { script: string; slots: TemplateSlot[] } {
  if (findTemplates(command).length === 0) return { script: command, slots: [] };
  const slots: TemplateSlot[] = [];
  const scanner = new BashScanner(command, variableOf, slots);
  scanner.commands(false);
  return { script: scanner.script(), slots };
}
