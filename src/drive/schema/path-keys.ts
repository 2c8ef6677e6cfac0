import { convert, text } from '../../config/parsing.js';
import { scopeProblem, tidyScope } from '../guard/scope.js';
import { findTemplates } from '../templates/find-templates.js';
import type { Uses } from './uses.js';
import type { YamlNode } from './yaml-node.js';

/** It may hold variables, which `fillPaths` fills. No step can choose those, as it could its own output. */
export const variablePath = convert(
  text('a path', (path) => {
    const other = findTemplates(path).find(({ name }) => name.includes('.') || name === 'item' || name === 'index');
    return other ? `${other.written} is not filled here. A path can hold only variables.` : scopeProblem(path);
  }),
  tidyScope,
);

/** A list of `variablePath`s that must not be empty. */
export function readPaths(at: YamlNode, uses: Uses): string[] {
  if (at.items().length === 0) at.report('Name at least one file or folder.');
  uses.texts.push(...at.items());
  return at.list(variablePath);
}
