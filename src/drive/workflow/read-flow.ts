import { flag, text } from '../../config/parsing.js';
import { type Keys, defaulted, readerOf } from '../schema/keys.js';
import type { Uses } from '../schema/uses.js';
import { choice, whole } from '../schema/value-fields.js';
import type { CommonStep, ForEach, WorkflowStep } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import { type Expression, parseExpression } from '../templates/expression.js';

export const MOST_ITEMS = 1000;

/** The keys that say whether a step runs, and how often. */
export const FLOW_KEYS = {
  when: {
    description: 'An [expression](flow.md#when). If it is false, the step is skipped and its dependants go on',
    holds: { json: { type: ['string', 'boolean'] } },
  },
  forEach: {
    description: 'A list, or an expression that gives one. The step runs [for each item](flow.md#foreach), in order',
    holds: { json: { type: ['string', 'array'] } },
  },
  maxItems: defaulted('With a longer list, the step fails before its first item', whole(1, MOST_ITEMS), 100),
  onItemFailure: defaulted(
    "With `undo`, a failed item's changes are taken out and the rest go on",
    choice('value', ['fail', 'undo']),
    'fail',
  ),
  always: defaulted('It runs [after a failure too](flow.md#always)', flag, false),
} satisfies Keys;

export function readFlow(at: YamlNode, uses: Uses): Pick<CommonStep, 'when' | 'forEach' | 'always'> {
  const always = FLOW_KEYS.always.read(at.get('always'));
  return { when: readExpression(at.get('when'), uses), forEach: readForEach(at, uses), always };
}

function readForEach(at: YamlNode, uses: Uses): ForEach | null {
  const read = readerOf(at, FLOW_KEYS);
  const [written, maxItems, onItemFailure] = [at.get('forEach'), read('maxItems'), read('onItemFailure')];
  if (!written.present) {
    for (const key of ['maxItems', 'onItemFailure'])
      if (at.get(key).present) at.get(key).report('This is for a step with "forEach". Add that, or remove this.');
    return null;
  }
  const list: ForEach['list'] = Array.isArray(written.value) ? written.value : (readExpression(written, uses) ?? []);
  if (Array.isArray(list) && list.length > maxItems)
    written.report(`This has ${list.length} items, and \`maxItems\` is ${maxItems}. Raise that, or list fewer.`);
  return { list, maxItems, onItemFailure };
}

function readExpression(at: YamlNode, uses: Uses): Expression | null {
  const written = at.optional(text("an expression, such as vars.mode == 'full'"));
  if (written === undefined) return null;
  const expression = parseExpression(written);
  if (typeof expression === 'string') {
    at.report(expression);
    return null;
  }
  uses.expressions.push({ at, expression });
  return expression;
}

/** Reports the keys that this kind of step cannot honour. */
export function checkFlow(at: YamlNode, { type, traits, always, onFailure, forEach }: WorkflowStep): void {
  const refuseAlways = (why: string): void => at.get('always').report(`${why}. Remove "always".`);
  if (always && traits.delivers) refuseAlways("A failed run's work is never delivered");
  if (always && traits.waitsForPerson) refuseAlways('A failed run waits for no answer');
  if (always && onFailure) refuseAlways('A failed run sends no work back, and this step has "onFailure"');
  if (forEach?.onItemFailure === 'undo' && (traits.judges || traits.delivers))
    at.get('onItemFailure').report(`With "undo", a \`${type}\` step that failed would count as passed. Remove this.`);
}
