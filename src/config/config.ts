import type { Severity } from '../probes/finding.js';
import type { Declared } from '../probes/probe.js';

/** `.review-swarm/config.yaml`, checked, with every default filled in. */
export interface Config extends Declared {
  /** The lenses that make up the gate. Never empty. */
  lenses: string[];
  /** A model spec for each lens that names one, and for `challenge`. */
  models: Record<string, string>;
  context: string[];
  /** Every probe that is on, by rule. */
  rules: ReadonlyMap<string, RuleSettings>;
  /** The commands with which drive verifies a change. */
  verify: string[];
  waivers: { id: string; reason: string }[];
  budget: { tokens: number; minutes: number; contextTokens: number };
  /** For a million tokens. `model` is as reports show it. */
  prices: { model: string; input: number; cached: number; output: number }[];
}

export interface RuleSettings {
  severity: Severity;
  options: Record<string, number>;
}

export interface Lens {
  name: string;
  /** One line. */
  description: string;
  /** What the model is asked: the shipped brief, the repository's, or one after the other. */
  brief: string;
}

export interface KnownLens extends Lens {
  /** Whether it is in the gate when the config has no `lenses:` list. */
  byDefault: boolean;
}

/** What judges a change. */
export interface Settings {
  config: Config;
  /** Every lens that can be named, on or off: the shipped ones, then the repository's. */
  lenses: ReadonlyMap<string, Lens>;
  /** False when `--config` stood in for the base's config. */
  fromBase: boolean;
  /** What the reader of the report should know. */
  notices: string[];
}
