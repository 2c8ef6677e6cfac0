import { expected, text } from '../../config/parsing.js';
import type { CommandOrAction } from '../../sandbox/index.js';
import type { JsonOutput } from './json-output.js';
import { type Keys, optional } from './keys.js';
import type { Uses } from './uses.js';
import type { StepTraits } from './workflow.js';
import { type YamlNode, isMapping } from './yaml-node.js';

export const WORK_KEYS = {
  command: optional('Run by bash, without `-e`', text('a bash command')),
  action: { description: 'An action, in place of `command`', holds: { json: { $ref: '#/definitions/actionName' } } },
  params: { description: "The action's parameters", holds: { json: { type: 'object' } } },
} satisfies Keys;

export function readWork(at: YamlNode, uses: Uses, mayFail = false): CommandOrAction {
  const [written, action, params] = [at.get('command'), at.get('action'), at.get('params')];
  if (written.present && action.present) action.report('There is a "command" too. Keep one, or split them in two.');
  if (!written.present && !action.present) at.report('This has nothing to do. Add a "command" or an "action".');
  if (params.present && !action.present)
    params.report('Only an action takes parameters. Add "action", or remove this.');

  const command = WORK_KEYS.command.read(written);
  if (command !== undefined) uses.commands.push({ at: written, command, optional: mayFail });
  const type = action.optional(text("an action's type, such as fs.chmod"));
  const given = params.value ?? {};
  if (!isMapping(given)) params.report(expected('a mapping of parameters', given));
  if (type === undefined || !isMapping(given)) return { command: command ?? '' };

  const call = { type, params: given };
  uses.actions.push({ at, call });
  uses.texts.push(...textsIn(params));
  return { action: call };
}

/** The traits of a step that runs `work`. What an action prints may be JSON with no schema. */
export function workTraits(
  work: CommandOrAction,
  output: JsonOutput | null,
): Pick<StepTraits, 'summary' | 'written' | 'json'> {
  if (!('action' in work))
    return { summary: 'a command', written: { label: 'Command', text: work.command }, json: output?.schema ?? null };
  const { type, params } = work.action;
  const written = { label: `Action ${type}`, text: JSON.stringify(params, null, 2) };
  return { summary: `the action ${type}`, written, json: output?.schema ?? {} };
}

function textsIn(at: YamlNode): YamlNode[] {
  if (typeof at.value === 'string') return [at];
  return (Array.isArray(at.value) ? at.items() : at.keys.map((key) => at.get(key))).flatMap(textsIn);
}
