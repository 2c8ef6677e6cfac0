import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import type { Problem } from '../../config/index.js';
import { oneOf, text } from '../../config/parsing.js';
import { parseModelSpec } from '../../models/index.js';
import { messageOf } from '../../system/index.js';
import { AGENT_CLI_NAMES } from '../agents/all-agents.js';
import { type Keys, defaulted, optional, readerOf, required } from '../schema/keys.js';
import type { DeclaredAgent } from '../schema/uses.js';
import { choice, readNames, timeout, unknownAmong } from '../schema/value-fields.js';
import type { PathRoots } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import { REFUSED_KEYS } from './relayflows.js';

const PRESETS = {
  lead: 'You lead this work: decide what is to be done, and say so plainly.',
  worker: 'You carry out the task that you are given, in full, and nothing beyond it.',
  reviewer: "You review others' work: look for what is wrong, and give the evidence.",
  analyst: 'You investigate, and report what the evidence shows.',
};

const MODEL = text('a model, such as anthropic or openai:MODEL', specProblem).check(z.meta({ modelSpec: true }));
const DEFAULT_MODEL = 'auto';

const CONSTRAINT_KEYS = {
  model: optional('The model of the `cli`', text("a model's name")),
  timeoutMs: optional('The default `timeoutMs` of its steps', timeout),
} satisfies Keys;

export const AGENT_KEYS = {
  name: required('What steps and `--model` call it', text('a name')),
  model: defaulted("A model spec. A `command:` path is relative to the repository's root", MODEL, DEFAULT_MODEL),
  cli: optional('An agent CLI, in place of `model`', oneOf('CLI', AGENT_CLI_NAMES)),
  role: optional('Told to the agent', text('a role')),
  preset: optional(
    'Adds a sentence to the role, and restricts nothing',
    choice('preset', ['lead', 'worker', 'reviewer', 'analyst']),
  ),
  constraints: { description: "The agent's time limit, and the model of its `cli`", holds: { keys: CONSTRAINT_KEYS } },
  differentFrom: {
    description: "With `model: auto`, prefer a model from another provider than that agent's",
    holds: text("an agent's name"),
  },
} satisfies Keys;

export function readAgents(
  list: YamlNode,
  flags: readonly string[],
  { root, startDir }: PathRoots,
  problems: Problem[],
): Map<string, DeclaredAgent> {
  const items = list.mappings('an agent: a mapping with a "name", and a "model" or a "cli"');
  const names = readNames(items, 'agent', text('a name'));
  const chosen = readFlags(flags, names, problems);
  const agents = new Map<string, DeclaredAgent>(
    items.map((at, i) => {
      at.mapping(Object.keys(AGENT_KEYS), REFUSED_KEYS);
      at.get('constraints').mapping(Object.keys(CONSTRAINT_KEYS));
      const read = readerOf(at, AGENT_KEYS);
      const name = names[i] ?? '';
      const [own, flagged] = [readModel(at), chosen.get(name) ?? chosen.get(null)];
      const model = flagged === undefined ? own && anchor(own, root) : anchor(flagged, startDir);
      const preset = read('preset');
      const role = [read('role'), preset && PRESETS[preset]].filter(Boolean).join('\n');
      const timeoutMs = CONSTRAINT_KEYS.timeoutMs.read(at.get('constraints', 'timeoutMs')) ?? null;
      return [name, { at, agent: model ? { name, model, role } : null, timeoutMs }];
    }),
  );
  for (const { at, agent } of agents.values()) {
    const other = at
      .get('differentFrom')
      .optional(text("an agent's name", (name) => unknownAmong('agent', name, names)));
    if (agent && other !== undefined) agent.avoids = agents.get(other)?.agent?.model;
  }
  return agents;
}

function readModel(at: YamlNode): string | undefined {
  const [model, cli, narrowed] = [at.get('model'), at.get('cli'), at.get('constraints', 'model')];
  if (!cli.present) {
    if (narrowed.present) narrowed.report('This goes with "cli". Add that, or write "model: PROVIDER:MODEL".');
    return model.present ? model.required(MODEL) : DEFAULT_MODEL;
  }
  if (model.present) model.report('There is a "cli" too. Keep one: "model: claude:MODEL" names both.');
  const [program, name] = [AGENT_KEYS.cli.read(cli), CONSTRAINT_KEYS.model.read(narrowed)];
  return program && name ? `${program}:${name}` : program;
}

/** The specs of `--model`, by agent. The key null is for every agent that no flag names. */
function readFlags(flags: readonly string[], names: string[], problems: Problem[]): Map<string | null, string> {
  const chosen = new Map<string | null, string>();
  for (const flag of flags) {
    const [, agent = null, spec = flag] = /^([^=:]*)=(.*)$/s.exec(flag) ?? [];
    const [unknown, unusable] = [agent === null ? null : unknownAmong('agent', agent, names), specProblem(spec)];
    for (const message of [unknown, unusable]) if (message) problems.push({ file: '--model', line: null, message });
    // A bad spec becomes an empty one, so that the model which it was to replace is not checked instead.
    chosen.set(agent, unusable ? '' : spec.trim());
  }
  return chosen;
}

function specProblem(spec: string): string | null {
  try {
    return parseModelSpec(spec).provider === 'none' ? 'An agent cannot work with "none". Name a model.' : null;
  } catch (error) {
    return messageOf(error);
  }
}

function anchor(spec: string, folder: string): string {
  const path = /^command\s*:\s*(.+)/s.exec(spec)?.[1];
  return path === undefined ? spec : `command:${isAbsolute(path) ? path : join(folder, path)}`;
}
