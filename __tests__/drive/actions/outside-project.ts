import { hostedProject } from '../steps/deliver/hosted-project.js';
import { openActions } from './harness.js';

export const GITHUB_POLICY = [
  'github.issue.read',
  'github.issue.comment',
  { type: 'github.issue.label', allowed_labels: ['team', 'status: *'] },
  {
    type: 'github.workflow.start',
    allowed_workflows: ['ci.yml'],
    allowed_refs: ['drive/*'],
    allowed_inputs: ['suite'],
  },
  'github.ci.result',
];

export const call = (name, action, params, more = {}) => ({ name, type: 'deterministic', action, params, ...more });

/** A hosted project whose policy allows every action on GitHub, with the issue 7 and the workflow ci.yml. */
export async function outsideProject(steps, file = {}) {
  const project = await hostedProject(steps, { policy: { actions: GITHUB_POLICY }, ...file });
  project.github.addIssue(7, { title: 'Add a cart', body: 'Please.', labels: ['team'] });
  project.github.workflows['ci.yml'] = { inputs: ['suite'] };
  return { ...project, sha: project.repo.git('rev-parse', 'HEAD') };
}

/** Calls actions as one attempt of a step does. Each call sees the notes of those before it, as after a kill. */
export async function openStep(actions, env) {
  const opened = await openActions(actions, {}, { PATH: '', ...env });
  const notes = {};
  const clone = { origin: { name: 'origin', url: 'file:///none' }, settings: [] };
  const note = async (key, value) => void (notes[key] = value);
  const run = async (type, params, more = {}): Promise<any> => {
    const outcome = await opened.run(type, params, {
      step: { runId: 'run-1', name: 'step', clone, earlier: { ...notes }, note },
      ...more,
    });
    return { ...outcome, json: JSON.parse(outcome.output) };
  };
  return { ...opened, run, json: async (type, params): Promise<any> => (await run(type, params)).json };
}
