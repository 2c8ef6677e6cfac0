import * as z from 'zod/mini';
import { severities } from '../probes/finding.js';
import type { Probe } from '../probes/probe.js';
import type { RuleSettings } from './config.js';
import { type Field, OFF, ON, convert, expand, mapping, number, oneOf } from './fields.js';

/** `rules:`, read as the settings of every probe that is on. */
export function rulesField(probes: readonly Probe[]): Field<Map<string, RuleSettings>> {
  const shape = Object.fromEntries(probes.map((probe) => [probe.rule, z.prefault(ruleField(probe), {})]));
  return convert(
    mapping('rule', shape),
    (rules) => new Map(Object.entries(rules).flatMap(([rule, settings]) => (settings ? [[rule, settings]] : []))),
  );
}

const level = expand(
  (value) => (typeof value !== 'string' ? value : ON.test(value) ? 'on' : OFF.test(value) ? 'off' : value),
  oneOf('severity', [...severities, 'on', 'off']),
);

const optionValue = number('a number that is 0 or more', (value) => value >= 0);

/** Null when the rule is off. */
function ruleField(probe: Probe): Field<RuleSettings | null> {
  const optionFields = Object.entries(probe.options ?? {}).map(([name, value]) => [
    name,
    z._default(optionValue, value),
  ]);
  const shape: Record<string, Field<string | number>> = {
    severity: z._default(level, 'on'),
    ...Object.fromEntries(optionFields),
  };
  const written = expand(
    (value) => (typeof value === 'string' ? { severity: value } : value),
    mapping('option', shape),
  );
  return convert(written, ({ severity, ...options }) => {
    if (severity === 'off') return null;
    return {
      severity: severities.find((name) => name === severity) ?? probe.severity,
      options: options as Record<string, number>,
    };
  });
}
