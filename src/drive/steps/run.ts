import { expected, text } from '../../config/parsing.js';
import { describeChild } from '../../report/index.js';
import { digestOf } from '../../system/index.js';
import { currentItem } from '../journal/items.js';
import { type Keys, optional, required } from '../schema/keys.js';
import { anyText } from '../schema/value-fields.js';
import type { CommonStep } from '../schema/workflow.js';
import { isMapping } from '../schema/yaml-node.js';
import { fillText } from '../templates/fill-templates.js';
import { type StepType, failed, succeeded, withoutPreparations } from './step-type.js';

interface RunStep extends CommonStep {
  workflow: string;
  /** With their templates. */
  vars: Record<string, string>;
  title: string | undefined;
}

const KEYS = {
  workflow: required('Another workflow of this file', text("a workflow's name")),
  vars: {
    description: "Values for its variables, over this run's own",
    holds: { json: { type: 'object', additionalProperties: { type: ['string', 'number', 'boolean'] } } },
  },
  title: optional("What this run's report calls the child run", text('a title'), "the workflow's name"),
} satisfies Keys;

export const runWorkflowStep: StepType<RunStep> = {
  description: 'Runs another workflow of the file as a run of its own, with its own delivery',
  keys: KEYS,

  read(at, common, { uses }) {
    const [workflow, title] = [KEYS.workflow.read(at.get('workflow')), KEYS.title.read(at.get('title'))];
    const given = at.get('vars');
    if (given.present && !isMapping(given.value))
      given.report(expected('a mapping of variables to their values', given.value));
    const vars = Object.fromEntries(given.entries.map(([name, value]) => [name, value.required(anyText) ?? '']));
    uses.texts.push(at.get('title'), ...given.entries.map(([, value]) => value));
    // While it held this machine's ports, its child would wait for them for ever.
    if (at.get('services').items().length > 0)
      at.get('services').report("A `run` step has no services. Its child's steps start their own, so remove this.");
    if (workflow === undefined) return null;
    uses.workflows.push({ at, name: workflow });
    return { ...withoutPreparations(at, common), services: [], workflow, vars, title };
  },

  traits: ({ workflow, vars }) => ({
    summary: `a run of the workflow ${workflow}`,
    written: { label: `Workflow ${workflow}`, text: JSON.stringify(vars, null, 2) },
    changes: 'none',
    startsRuns: true,
    json: { type: 'object', properties: { run: {}, status: {}, branch: {}, url: {} } },
  }),

  async perform({ context, step, state, values, log, signal }) {
    const { workflow } = step;
    const vars = Object.fromEntries(Object.entries(step.vars).map(([name, value]) => [name, fillText(value, values)]));
    const title = await context.redactor.text(fillText(step.title ?? '', values).trim() || workflow);
    const answer = state.answered ? state.answers.at(-1) : undefined;
    // Not the index: a list that is made again may have the same item in another place.
    const identity = digestOf([step.name, workflow, vars, currentItem(state)?.item ?? null]);
    const child = await context.runChild({ identity, workflow, vars, title, answer, since: state.openedAt, signal });

    const { run, status, branch, url, reason } = child;
    const json = { run, status, branch, url };
    const output = JSON.stringify(json);
    log(`${describeChild(child)}\n`);
    if (status === 'completed') return { ...succeeded(output), json };
    const said = `${title}: ${reason ?? status}`;
    return status === 'parked' ? { ...succeeded(output), stop: { status, reason: said } } : { ...failed(said), output };
  },
};
