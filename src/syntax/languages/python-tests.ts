import type { Node } from 'web-tree-sitter';
import type { TestNodes, TestSyntax } from '../language.js';
import { fieldText, ownName, partsOf, unconditional } from '../nodes.js';

const SKIP_MARK = /^@?([\w.]+\.)?(skip\b|skip[iI]f\(\s*True\b|expectedFailure\b|xfail($|\(\s*(\)|reason\b)))/;
const SKIP_CALL = /^(pytest\.skip|self\.skipTest|raise (unittest\.)?SkipTest)\b/;

export const pythonTests: TestSyntax = {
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
