import type { Node } from 'web-tree-sitter';
import type { BehaviourRules } from './behaviour/behaviour-rules.js';
import type { ExportRules } from './exports/export-rules.js';
import type { ImportRules } from './imports/import-rules.js';
import type { NodeReaders } from './node-readers.js';

/** What differs between languages. Each table is keyed by the type of node that it reads. */
export interface Language {
  name: string;
  /** A file of @vscode/tree-sitter-wasm. The bundle holds every grammar that is named in full here. */
  grammar: string;
  extensions: RegExp;
  /** Matches the first line of a script that has no extension. */
  shebang?: RegExp;
  /** Tells apart languages that share an extension. */
  accepts?: (lines: readonly string[]) => boolean;
  /** For code that is embedded in markup: the code alone, on the lines that it has in the file. */
  code?: (lines: readonly string[]) => string[];
  /** Gives a function's name, or nothing if it has none. */
  functions: NodeReaders<string>;
  /** Gives a handler that does nothing with the failure it handles. */
  emptyHandlers: NodeReaders<HandlerNodes>;
  /** Gives what a node is, if it makes a file longer without adding to its logic. Comments need no entry. */
  nonCodeLines: NodeReaders<NonCodeKind>;
  /** Gives the way in which a node splits the flow of control. */
  branches: NodeReaders<BranchKind>;
  tests?: TestSyntax;
  imports?: ImportRules;
  exports?: ExportRules;
  behaviour?: BehaviourRules;
}

export interface TestSyntax {
  /** Matches a line that declares a test. In a file with no such line, a class or a call is no group of tests. */
  declaration: RegExp;
  readers: NodeReaders<TestNodes>;
  /**
   * Rewrites code, line for line, in the words that probes know from other languages: `assert(` for an assertion,
   * and `this.name(` or `self.name(` for a call to a method that the test may have inherited.
   */
  reword?: (code: string) => string;
}

export type NonCodeKind = 'comments' | 'data' | 'tests';

export type HandlerKind = 'catch' | 'promise' | 'except' | 'rescue' | 'error-check' | 'or-true';

export interface HandlerNodes {
  kind: HandlerKind;
  handler: Node;
  /** The code whose failure is dropped. */
  guarded: Node;
}

/** `nests` deepens what is inside it, `flat` does not, and `case` is one arm of a switch. */
export type BranchKind = 'nests' | 'flat' | 'case';

export interface TestNodes {
  name: string;
  /** Null for a group of tests, and for a test that is only announced. */
  body: Node | null;
  /** What focuses the test, or skips it whatever the circumstances. */
  only?: Node;
  skip?: Node;
  /** Whether its declaration says what to expect, as `#[should_panic]` does. */
  declaresOutcome?: boolean;
}
