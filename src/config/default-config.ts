import type { Probe } from '../probes/probe.js';
import type { Config, KnownLens } from './config.js';

/** What a repository with no config gets. It is apart from the schema so that such a run loads no parser. */
export function defaultConfig(lenses: readonly KnownLens[], probes: readonly Probe[]): Config {
  return {
    lenses: lenses.filter((lens) => lens.byDefault).map((lens) => lens.name),
    models: {},
    ignore: [],
    context: [],
    rules: new Map(probes.map(({ rule, severity, options }) => [rule, { severity, options: { ...options } }])),
    boundaries: [],
    generated: [],
    verify: [],
    waivers: [],
    budget: { tokens: 1_500_000, minutes: 15, contextTokens: 128_000 },
    prices: [],
  };
}
