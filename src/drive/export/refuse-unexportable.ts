import { isCheck } from '../deliver/judge-result.js';
import { ancestorsOf } from '../workflow/dependencies.js';
import type { WorkflowDraft } from '../workflow/schema/read-draft.js';
import type { DraftStep } from '../workflow/schema/read-steps.js';
import { delivers } from './delivers.js';
import { refuseImages } from './refuse-images.js';

/** Reports, each on its own line, what separate jobs cannot do. */
export function refuseUnexportable(draft: WorkflowDraft, steps: readonly DraftStep[]): void {
  const workspace = draft.at.get('sandbox', 'workspace');
  if (workspace.present && draft.settings.sandbox.workspace === 'shared') {
    workspace.report('`workspace: shared` cannot be exported: each job has a clone of its own. Write `per-step`.');
  }
  for (const part of steps) refuseStep(part, steps);
  refuseImages(draft, steps);
}

function refuseStep({ at, value, step }: DraftStep, steps: readonly DraftStep[]): void {
  const instead = "Run this workflow in one job, with the Action's `mode: drive`.";
  if (step?.type === 'ask') {
    at.get('type').report(`The \`ask\` step ${value.name} cannot be exported: a job cannot wait. ${instead}`);
  }
  if (value.onFailure) {
    at.get('onFailure').report(`\`onFailure\` cannot be exported: a job cannot send work back. ${instead}`);
  }
  for (const key of step && delivers(step) ? ['verification', 'prepare'] : []) {
    if (at.get(key).items().length === 0) continue;
    at.get(key).report(
      `\`${key}\` cannot be exported on a \`deliver\` step, whose job holds the write token. Move it to an earlier step.`,
    );
  }
  // Otherwise this would show only in the last job, when all the rest is paid for.
  const earlier =
    step && delivers(step)
      ? ancestorsOf(
          step,
          steps.map((other) => other.value),
        )
      : null;
  const late =
    earlier && steps.find((other) => other.step && isCheck(other.step) && !earlier.includes(other.value.name));
  if (late) at.report(`The step ${value.name} could run before ${late.value.name}. Add that to its \`dependsOn\`.`);
}
