import type { Node } from 'web-tree-sitter';
import type { HandlerNodes, Language, TestNodes, TestSyntax } from '../language.js';
import { all, ifOrElseIf, logicalRun } from '../syntax/branch-readers.js';
import { fieldText, ownName, partsOf, tableWithout, unconditional } from '../syntax/nodes.js';
import { pythonBehaviour } from './behaviour.js';
import { pythonExports } from './exports.js';
import { pythonImports } from './imports.js';

const SKIP_MARK = /^@?([\w.]+\.)?(skip\b|skip[iI]f\(\s*True\b|expectedFailure\b|xfail($|\(\s*(\)|reason\b)))/;
const SKIP_CALL = /^(pytest\.skip|self\.skipTest|raise (unittest\.)?SkipTest)\b/;

const pythonTests: TestSyntax = {
  declaration: /^\s*(async )?def test/,
  readers: { function_definition: readFunction, class_definition: readClass, module: readModule },
};

function readFunction(node: Node): TestNodes | null {
  const name = ownName(node) ?? '';
  if (!name.startsWith('test')) return null;
  const decorators = decoratorsOf(node);
  const holder = (decorators.length > 0 ? node.parent : node)?.parent;
  if (holder?.type !== 'module' && holder?.parent?.type !== 'class_definition') return null;
  if (decorators.some(({ text }) => /^@[\w.]*(fixture|route|command|property|abstractmethod)\b/.test(text)))
    return null;
  const body = node.childForFieldName('body');
  return {
    name,
    body,
    skip: skipMark(decorators) ?? unconditional(body, SKIP_CALL),
    declaresOutcome: decorators.some(({ text }) => /^@[\w.]*(raises|xfail|filterwarnings|compar)/.test(text)),
  };
}

function readClass(node: Node): TestNodes | null {
  const name = ownName(node) ?? '';
  if (!/Test/.test(name + (fieldText(node, 'superclasses') ?? ''))) return null;
  return { name, body: null, skip: skipMark(decoratorsOf(node)) };
}

function readModule(module: Node): TestNodes {
  const skip = partsOf(module).find(({ type, text }) => {
    if (type !== 'expression_statement') return false;
    return (
      SKIP_CALL.test(text) || (text.startsWith('pytestmark') && SKIP_MARK.test(text.replace(/^\w+\s*=[\s[]*/, '')))
    );
  });
  return { name: '', body: null, skip };
}

function decoratorsOf({ parent }: Node): Node[] {
  return parent?.type === 'decorated_definition' ? partsOf(parent).slice(0, -1) : [];
}

function skipMark(decorators: readonly Node[]): Node | undefined {
  return decorators.find(({ text }) => SKIP_MARK.test(text));
}

const table = tableWithout('lambda');

export const python: Language = {
  name: 'Python',
  grammar: 'tree-sitter-python.wasm',
  extensions: /\.py[iw]?$/i,
  shebang: /\bpython[\d.]*\b/,
  functions: {
    function_definition: ownName,
    lambda: ({ parent }) => (parent?.type === 'assignment' ? fieldText(parent, 'left') : null),
  },
  emptyHandlers: { except_clause: emptyExcept },
  nonCodeLines: {
    list: table,
    tuple: table,
    set: table,
    dictionary: table,
    expression_statement: (node) => (node.firstChild?.type === 'string' ? 'comments' : null),
  },
  branches: {
    ...all('nests', 'for_statement while_statement match_statement except_clause conditional_expression'),
    ...all('flat', 'elif_clause else_clause'),
    ...all('case', 'case_clause'),
    if_statement: ifOrElseIf,
    boolean_operator: logicalRun,
  },
  tests: pythonTests,
  imports: pythonImports,
  exports: pythonExports,
  behaviour: pythonBehaviour,
};

/** Passing over one named kind of exception is an idiom, and the name is its reason. */
function emptyExcept(clause: Node): HandlerNodes | null {
  const parts = partsOf(clause);
  const body = parts.pop();
  const isBroad = parts.length === 0 || parts.some(({ text }) => /(?<![\w.])(Base)?Exception\b/.test(text));
  const isEmpty = partsOf(body).every(({ text }) => text === 'pass' || text === '...');
  // An `else` acts on whether there was an exception.
  const isActedOn = partsOf(clause.parent).some(({ type }) => type === 'else_clause');
  const guarded = clause.parent?.childForFieldName('body');
  return isBroad && isEmpty && !isActedOn && guarded ? { kind: 'except', handler: clause, guarded } : null;
}
