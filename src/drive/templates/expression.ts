// GitHub Actions expressions. Only the workflow's own text is ever parsed: values reach an expression as data.
import { Evaluator, type Expr, Lexer, Parser, data } from '@actions/expressions';
import * as ast from '@actions/expressions/ast';
import { truthy } from '@actions/expressions/result';
import { StepFailure } from '../../sandbox/index.js';
import { clip, messageOf } from '../../system/index.js';

/** A name and the fields that are read from it. Null is `*`, or a field that is computed. */
export type NamePath = readonly (string | null)[];

export interface Expression {
  /** Without `${{ }}`. */
  text: string;
  tree: Expr;
  reads: NamePath[];
  /** Those of `reads` that it compares with `true` or `false`. */
  flags: NamePath[];
  /** Set if it is one name with its fields, and nothing more. */
  path: NamePath | null;
}

const HINTS: [RegExp, string][] = [
  [/\$\{\{/, 'Put ${{ }} round the whole expression, or leave it out.'],
  [/\{\{/, 'Templates are not filled here: write vars.NAME or steps.NAME.output, with no braces.'],
  [/["“”‘’]/, "Text goes in straight single quotes: 'text'."],
  [
    /\b(always|success|failure|cancelled)\(/,
    "Write `always: true` on the step, and test steps.NAME.status == 'failed'.",
  ],
  [/\b(and|or|not)\b/, 'Write &&, || and !.'],
  [/(?<![=!<>])=(?!=)|===/, 'Compare with == or !=.'],
];

/** Gives the problem as text if it cannot be parsed. Whether its names exist is for the caller to check. */
export function parseExpression(written: string): Expression | string {
  const text = (/^\$\{\{((?:(?!\$\{\{)[^])*)\}\}$/.exec(written)?.[1] ?? written).trim();
  if (text === '') return 'This expression is empty.';
  try {
    const { tokens } = new Lexer(text).lex();
    const tree = new Parser(
      tokens,
      tokens.map(({ lexeme }) => lexeme),
      [],
    ).parse();
    const nodes = nodesOf(tree);
    const isBoolean = (node: Expr): boolean => node instanceof ast.Literal && node.literal.kind === data.Kind.Boolean;
    const compared = nodes.flatMap((node) =>
      node instanceof ast.Binary && partsOf(node).some(isBoolean) ? partsOf(node) : [],
    );
    return { text, tree, reads: pathsOf(nodes), flags: pathsOf(compared), path: pathOf(tree) };
  } catch (error) {
    const said = clip(messageOf(error).replace(/\. Located at [^]*/, ''), 200);
    const code = text.replace(/'[^']*'/g, '');
    return `This is not a valid expression. ${said}. ${HINTS.find(([sign]) => sign.test(code))?.[1] ?? ''}`.trim();
  }
}

/** Every part of the tree. A name with its fields is one part. */
function nodesOf(node: Expr): Expr[] {
  return [node, ...partsOf(node).flatMap(nodesOf)];
}

function partsOf(node: Expr): Expr[] {
  if (node instanceof ast.IndexAccess) return [...(pathOf(node) ? partsOf(node.expr) : [node.expr]), node.index];
  if (node instanceof ast.Binary) return [node.left, node.right];
  if (node instanceof ast.Logical || node instanceof ast.FunctionCall) return node.args;
  if (node instanceof ast.Grouping) return [node.group];
  return node instanceof ast.Unary ? [node.expr] : [];
}

function pathsOf(nodes: readonly Expr[]): NamePath[] {
  return nodes.map(pathOf).filter((path) => path !== null);
}

function pathOf(node: Expr): NamePath | null {
  if (node instanceof ast.ContextAccess) return [node.name.lexeme];
  if (!(node instanceof ast.IndexAccess)) return null;
  const owner = pathOf(node.expr);
  return owner && [...owner, node.index instanceof ast.Literal ? node.index.literal.coerceString() : null];
}

export function readsItem({ reads }: Expression): boolean {
  return reads.some(([name]) => name === 'item' || name === 'index');
}

export function holds(expression: Expression, names: object): boolean {
  return truthy(evaluateData(expression, names));
}

/** Whether some of the conditions that its `&&` joins read only variables, and all of those hold. */
export function isSwitchedOn(expression: Expression, vars: Record<string, string>): boolean {
  const { tree } = expression;
  const conditions = tree instanceof ast.Logical && tree.operator.lexeme === '&&' ? tree.args : [tree];
  const switches = conditions.filter((each) => pathsOf(nodesOf(each)).every(([name]) => name === 'vars'));
  return switches.length > 0 && switches.every((each) => holds({ ...expression, tree: each }, { vars }));
}

export function evaluate(expression: Expression, names: object): unknown {
  return fromData(evaluateData(expression, names));
}

function evaluateData({ text, tree }: Expression, names: object): data.ExpressionData {
  try {
    return new Evaluator(tree, toData(names) as data.Dictionary).evaluate();
  } catch (error) {
    throw new StepFailure(`The expression \`${clip(text, 200)}\` cannot be evaluated: ${clip(messageOf(error), 200)}.`);
  }
}

/** The library's mappings drop some keys, such as two that differ only in case. An item has to come out whole. */
const originals = new WeakMap<data.ExpressionData, unknown>();

function toData(value: unknown): data.ExpressionData {
  if (typeof value !== 'object' || value === null) return data.reviver('', value ?? null);
  const made = Array.isArray(value) ? new data.Array() : new data.Dictionary();
  for (const [key, part] of Object.entries(value)) {
    if (made instanceof data.Array) made.add(toData(part));
    else made.add(key, toData(part));
  }
  originals.set(made, value);
  return made;
}

function fromData(value: data.ExpressionData): unknown {
  if (originals.has(value)) return originals.get(value);
  return value instanceof data.Array ? value.values().map(fromData) : JSON.parse(JSON.stringify(value, data.replacer));
}
