import { nearest } from '../../system/index.js';
import type { Uses } from '../schema/uses.js';
import type { YamlNode } from '../schema/yaml-node.js';
import { RUN_AS_CODE, rewriteCommand } from '../templates/bash-scanner.js';
import type { Expression, NamePath } from '../templates/expression.js';
import { findTemplates } from '../templates/find-templates.js';
import { type StepPlace, lookUp, rulesOut } from './look-up-name.js';

interface Reach {
  /** Null for one that is declared and has no value. */
  vars: ReadonlyMap<string, string | null>;
  /** Whether it is about to run, and so needs the values. */
  chosen: boolean;
  /** Null for a preparation. */
  place: StepPlace | null;
}

/** Reports each name in a template or an expression that would have no value, and returns the variables among them. */
export function checkNames(uses: Uses, reach: Reach): string[] {
  return [
    ...checkTemplates(uses, reach),
    ...uses.expressions.flatMap(({ at, expression }) => checkExpression(at, expression, reach)),
  ];
}

function checkTemplates({ texts, commands }: Uses, reach: Reach): string[] {
  const inTexts = texts.flatMap((at) =>
    findTemplates(typeof at.value === 'string' ? at.value : '').map(({ name }) => ({ at, name, use: 'text' })),
  );
  const inCommands = commands.flatMap(({ at, command }) =>
    rewriteCommand(command, () => '').slots.map((slot) => ({ at, ...slot })),
  );
  return [...inTexts, ...inCommands].flatMap(({ at, name, use }) => {
    const written = findTemplates(String(at.value)).find((template) => template.name === name)?.written;
    const isOfItem = ['item', 'index'].includes(name) && reach.place?.own.value.forEach;
    const isVariable = !name.includes('.') && !isOfItem;
    const problem = isVariable ? variableProblem(name, reach) : templateProblem(name.split('.'), reach);
    if (problem) at.report(`{{${name}}} ${problem}`, written);
    if (use === 'code') at.report(`{{${name}}} ${RUN_AS_CODE}`, written);
    return isVariable ? name : [];
  });
}

function templateProblem(path: string[], { place }: Reach): string | null {
  if (path[0] === 'vars') return `is how an expression names a variable. In a template, write {{${path[1]}}}.`;
  if (place === null) return 'cannot be filled in a preparation, which runs before every step. Use it in a step.';
  const found = lookUp(path, place);
  return typeof found === 'string' ? found : null;
}

/** The variable that a problem says has no value, if that is what it says. */
export function unsetVariableIn(message: string): string | undefined {
  return / has no default\. Pass --var (\S+)=VALUE\.$/.exec(message)?.[1];
}

function variableProblem(name: string, { vars, chosen }: Reach): string | null {
  if (vars.has(name)) return chosen && vars.get(name) === null ? `has no default. Pass --var ${name}=VALUE.` : null;
  const guess = nearest(name, [...vars.keys()]);
  const hint = ['item', 'index'].includes(name) ? ' An item needs "forEach" on this step.' : '';
  return `is not a known variable.${guess ? ` Did you mean "${guess}"?` : hint} Declare it under "vars", or pass --var ${name}=VALUE.`;
}

function checkExpression(at: YamlNode, expression: Expression, reach: Reach): string[] {
  const { place, vars } = reach;
  if (place === null) return [];
  const isList = expression === place.own.value.forEach?.list;
  const problemWith = (path: NamePath): string | null => {
    const [root, name] = path;
    if (isList && (root === 'item' || root === 'index')) return 'has no value until this list is known.';
    if (root && vars.has(root) && path.length === 1 && typeof lookUp(path, place) === 'string')
      return `is a variable. In an expression, write vars.${root}.`;
    const found = (root === 'vars' && name && variableProblem(name, reach)) || lookUp(path, place);
    if (typeof found === 'string') return found;
    const isText = found.type === 'string';
    if (isText && expression.flags.some((flag) => shown(flag) === shown(path)))
      return "is text, which never equals true or false. Compare it with 'true', in quotes.";
    if (
      isList &&
      expression.path &&
      !path.includes(null) &&
      shown(expression.path) === shown(path) &&
      rulesOut(found, 'array')
    )
      return `is not a list.${isText ? ` If it holds JSON, write fromJSON(${shown(path)}).` : ''}`;
    return null;
  };
  for (const path of expression.reads) {
    const problem = problemWith(path);
    if (problem) at.report(`${shown(path)} ${problem}`);
  }
  return expression.reads.flatMap(([root, name]) => (root === 'vars' && name) || []);
}

function shown(path: NamePath): string {
  return path.map((field) => field ?? '*').join('.');
}
