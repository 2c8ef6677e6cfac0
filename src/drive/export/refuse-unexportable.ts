import type { Policy } from '../actions/action.js';
import { actionTraits } from '../actions/all-actions.js';
import { matchesImage } from '../actions/container/image-name.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { Uses } from '../schema/uses.js';
import { memoryReads } from '../workflow/memory-use.js';
import { type WorkflowDraft, preparationsOf } from '../workflow/read-draft.js';
import type { DraftStep } from '../workflow/read-steps.js';

/** Reports, each on its own line, what separate jobs cannot do. */
export function refuseUnexportable(draft: WorkflowDraft, steps: readonly DraftStep[]): void {
  const workspace = draft.at.get('sandbox', 'workspace');
  if (workspace.present && draft.settings.sandbox.workspace === 'shared') {
    workspace.report('`workspace: shared` cannot be exported: each job has a clone of its own. Write `per-step`.');
  }
  if (draft.settings.budget !== null) {
    draft.at
      .get('budget')
      .report(
        "`budget` cannot be exported: a job does not know what the jobs beside it, or its own earlier runs, have spent. Remove it, or use the Action's `mode: drive`.",
      );
  }
  for (const part of steps) refuseStep(part, steps);
  for (const part of steps) refuseMemory(part);
  refuseImages(draft, steps);
}

function refuseStep({ at, value, step, uses }: DraftStep, steps: readonly DraftStep[]): void {
  const instead = "Run this workflow in one job, with the Action's `mode: drive`.";
  if (step?.traits.waitsForPerson) {
    at.get('type').report(`The \`${step.type}\` step ${value.name} cannot be exported: a job cannot wait. ${instead}`);
  }
  if (value.onFailure) {
    at.get('onFailure').report(`\`onFailure\` cannot be exported: a job cannot send work back. ${instead}`);
  }
  if (value.always) at.get('always').report(`\`always\` cannot be exported: a failed job hands nothing on. ${instead}`);
  const writes = uses.actions.some(({ call }) => actionTraits(call.type).outside?.forModels === false);
  if (!step || !(step.traits.delivers || writes)) return;
  for (const key of ['verification', 'prepare']) {
    if (at.get(key).items().length === 0) continue;
    at.get(key).report(
      `\`${key}\` cannot be exported on ${writes ? 'this' : `a \`${step.type}\``} step, whose job holds the write token. Move it to an earlier step.`,
    );
  }
  if (!step.traits.delivers) return;
  // Otherwise this would show only in the last job, when all the rest is paid for.
  const values = steps.map((other) => other.value);
  const earlier = ancestorsOf(step, values);
  const late = steps.find((other) => other.step?.traits.judges && !earlier.includes(other.value.name));
  if (late) at.report(`The step ${value.name} could run before ${late.value.name}. Add that to its \`dependsOn\`.`);
}

function refuseMemory(part: DraftStep): void {
  const why =
    "cannot be exported: no job sees the whole run, so none can keep the memory. Use the Action's `mode: drive`.";
  if (part.step?.traits.claims) part.at.get('type').report(`The \`${part.step.type}\` step ${part.value.name} ${why}`);
  for (const at of memoryReads(part)) at.report(`\`run.memory\` ${why}`);
}

/** Names and patterns. */
interface Images {
  built: string[];
  used: string[];
}

/** Refuses a step that may use an image built in another job. An image stays on the runner that built it. */
function refuseImages(draft: WorkflowDraft, steps: readonly DraftStep[]): void {
  const { policy } = draft;
  const values = steps.map(({ value }) => value);
  const of = ({ uses }: { uses: Uses }): Images => imagesOf(uses, policy);

  for (const part of steps) {
    const own = preparationsOf(draft, [part]);
    const here = [...own.map(of), of(part)];
    const prepared = own.flatMap((each) => of(each).built);
    const ancestors = ancestorsOf(part.value, values);
    const elsewhere = [
      ...steps
        .filter(({ value }) => ancestors.includes(value.name))
        .map((each) => ({ by: `the step ${each.value.name}`, ...of(each) })),
      ...draft.preparations
        .filter((each) => !own.includes(each))
        .map((each) => ({ by: `the preparation ${each.value.name}`, ...of(each) })),
    ];
    for (const { by, built } of elsewhere) {
      const image = built.find(
        (tag) => !prepared.includes(tag) && here.some(({ used }) => used.some((name) => mayBeSame(name, tag))),
      );
      if (image === undefined) continue;
      part.at.report(
        `The step ${part.value.name} may use the image ${image}, which ${by} builds in another job, and an image ` +
          'cannot be exported from one job to the next. Build it in a preparation that this step runs.',
      );
    }
  }
}

function imagesOf({ actions, anyAction }: Uses, policy: Policy): Images {
  const calls = anyAction
    ? [...policy.actions.keys()].map((type) => ({ type, params: null }))
    : actions.map(({ call }) => call);
  const images = calls.map(({ type, params }) =>
    actionTraits(type).images?.(params, policy.actions.get(type)?.limits ?? {}),
  );
  return { built: images.flatMap((each) => texts(each?.built)), used: images.flatMap((each) => texts(each?.used)) };
}

function mayBeSame(a: string, b: string): boolean {
  if (a.includes('{{') || b.includes('{{')) return true;
  return matchesImage(a, b.replaceAll('*', 'x')) || matchesImage(b, a.replaceAll('*', 'x'));
}

function texts(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}
