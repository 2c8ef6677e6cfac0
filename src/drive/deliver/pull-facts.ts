import type { PullFacts } from '../../report/drive/render-pull.js';
import type { ActiveRun } from '../run/run.js';
import type { StepState } from '../run/state.js';
import type { WorkflowStep } from '../workflow/workflow.js';

/** What the journal has to say about the work. */
export async function pullFacts({ id, workflow, journal, redactor }: ActiveRun, tree: string): Promise<PullFacts> {
  const { package: workPackage, steps, flags } = journal.state;
  const ofType = (type: WorkflowStep['type']): StepState[] =>
    workflow.steps.flatMap((step) => (step.type === type && steps.get(step.name)) || []);
  return {
    run: id,
    tree,
    title: workPackage?.title ?? workflow.name,
    objective: workPackage?.objective ?? `The work of the workflow ${workflow.name}.`,
    scope: workPackage?.scope ?? [],
    verifications: ofType('verify').map(({ name, output }) => ({ step: name, output })),
    reviews: ofType('review').flatMap(({ verdict, output }) =>
      verdict === null ? [] : { verdict, findings: output.replace(verdict, '').trim() },
    ),
    flags: await Promise.all(flags.map(async ({ step, text }) => ({ step, text: await redactor.text(text) }))),
    notices: [],
  };
}
