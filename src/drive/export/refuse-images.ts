import type { ActionCall } from '../../sandbox/prepare/preparation.js';
import type { Policy } from '../actions/action.js';
import { matchesImage } from '../actions/container/image-name.js';
import { ancestorsOf } from '../workflow/dependencies.js';
import { type WorkflowDraft, preparationsOf } from '../workflow/schema/read-draft.js';
import type { DraftStep } from '../workflow/schema/read-steps.js';
import type { Uses } from '../workflow/schema/uses.js';

/** Names and patterns. */
interface Images {
  built: string[];
  used: string[];
}

/** An image stays in the engine of the runner that built it. */
export function refuseImages(draft: WorkflowDraft, steps: readonly DraftStep[]): void {
  const { policy } = draft;
  const values = steps.map(({ value }) => value);
  const ofStep = (part: DraftStep): Images => imagesOf(part.uses, policy, part.at.get('type').value === 'deliberate');
  const ofPreparation = ({ uses }: { uses: Uses }): Images => imagesOf(uses, policy, false);

  for (const part of steps) {
    const own = preparationsOf(draft, [part]);
    const here = [...own.map(ofPreparation), ofStep(part)];
    const prepared = own.flatMap((each) => ofPreparation(each).built);
    const ancestors = ancestorsOf(part.value, values);
    const elsewhere = [
      ...steps
        .filter(({ value }) => ancestors.includes(value.name))
        .map((each) => ({ by: `the step ${each.value.name}`, ...ofStep(each) })),
      ...draft.preparations
        .filter((each) => !own.includes(each))
        .map((each) => ({ by: `the preparation ${each.value.name}`, ...ofPreparation(each) })),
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

/** What a Dockerfile builds on, and what a deliberation does, is known only as far as the policy bounds it. */
function imagesOf({ actions }: Uses, policy: Policy, plansItsOwn: boolean): Images {
  const limit = (type: string, key: string): string[] => texts(policy.actions.get(type)?.limits[key]);
  const bases = limit('docker.build', 'allowed_base_images');
  if (plansItsOwn) {
    const used = [...bases, ...limit('container.run', 'allowed_images')];
    return { built: limit('docker.build', 'image_tag_allowlist'), used };
  }
  const calls = (type: string): ActionCall[] => actions.map(({ call }) => call).filter((call) => call.type === type);
  const builds = calls('docker.build');
  return {
    built: builds.flatMap(({ params }) => texts(params.image_tag)),
    used: [...(builds.length > 0 ? bases : []), ...calls('container.run').flatMap(({ params }) => texts(params.image))],
  };
}

function mayBeSame(a: string, b: string): boolean {
  if (a.includes('{{') || b.includes('{{')) return true;
  return matchesImage(a, b.replaceAll('*', 'x')) || matchesImage(b, a.replaceAll('*', 'x'));
}

function texts(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}
