import type { ActionCall } from '../../actions/action.js';
import type { Agent } from '../workflow.js';
import type { Entry } from './entry.js';

/** What one step or preparation relies on, each with its place. The checks read this, and know no step type. */
export class Uses {
  /** Text whose templates are filled. */
  readonly texts: Entry[] = [];
  /** `optional` ones may fail without failing the step. */
  readonly commands: { at: Entry; command: string; optional: boolean }[] = [];
  /** `at` is the mapping that holds `action` and `params`. */
  readonly actions: { at: Entry; call: ActionCall }[] = [];
  readonly needs: { at: Entry; type: string }[] = [];
  readonly agents: DeclaredAgent[] = [];
}

export interface DeclaredAgent {
  at: Entry;
  /** Null when its model could not be read. */
  agent: Agent | null;
  timeoutMs: number | null;
}

/** A step or a preparation, as far as it could be read. */
export interface Part<Value> {
  at: Entry;
  value: Value;
  uses: Uses;
}
