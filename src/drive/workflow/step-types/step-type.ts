import type { YamlNode } from '../schema/entry.js';
import type { Keys } from '../schema/keys.js';
import type { DeclaredAgent, Uses } from '../schema/uses.js';
import type { CommonStep, WorkflowStep } from '../workflow.js';

export interface StepType {
  description: string;
  /** Besides those that every step has. */
  keys: Keys;
  /** Reads those keys, and adds to `uses` what must be checked. Null only after a problem was reported. */
  read(
    at: YamlNode,
    common: CommonStep,
    context: { agents: ReadonlyMap<string, DeclaredAgent>; uses: Uses },
  ): WorkflowStep | null;
}

/** For a step that runs nothing in its sandbox: it is prepared only if it asks to be. */
export function unprepared(at: YamlNode, common: CommonStep): CommonStep {
  return at.get('prepare').present || common.verification?.type === 'custom' ? common : { ...common, prepare: [] };
}
