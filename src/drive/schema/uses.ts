import type { ActionCall } from '../../sandbox/index.js';
import type { WorkflowAgent } from '../agents/agent-kind.js';
import type { Expression } from '../templates/expression.js';
import type { JsonOutput } from './json-output.js';
import type { YamlNode } from './yaml-node.js';

/** What one step or preparation relies on, each with its place. The checks read this, and know no step type. */
export class Uses {
  /** Text whose templates are filled. */
  readonly texts: YamlNode[] = [];
  readonly expressions: { at: YamlNode; expression: Expression }[] = [];
  /** `at` is the mapping that holds `output`. */
  readonly outputs: { at: YamlNode; output: JsonOutput }[] = [];
  /** `optional` ones may fail without failing the step. */
  readonly commands: { at: YamlNode; command: string; optional: boolean }[] = [];
  /** `at` is the mapping that holds `action` and `params`. */
  readonly actions: { at: YamlNode; call: ActionCall }[] = [];
  readonly needs: { at: YamlNode; type: string }[] = [];
  readonly agents: DeclaredAgent[] = [];
  /** The specs of models that it calls besides those of its agents. */
  readonly models: string[] = [];
  /** Whether it may call any action that the policy allows, and not only those in `actions` and `needs`. */
  anyAction = false;
}

export interface DeclaredAgent {
  at: YamlNode;
  /** Null when its model could not be read. */
  agent: WorkflowAgent | null;
  timeoutMs: number | null;
}

/** A step or a preparation, as far as it could be read. */
export interface DraftPart<Value> {
  at: YamlNode;
  value: Value;
  uses: Uses;
}
