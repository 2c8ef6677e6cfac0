import type { ActionCall } from '../../../sandbox/prepare/preparation.js';
import { StepFailure } from '../../../sandbox/step-failure.js';
import type { ActionProblem, CheckContext } from '../action.js';
import { holdsTemplate } from '../read-parameters.js';
import { type Engine, findEngine } from './find-engine.js';
import { findImage } from './find-image.js';
import { isSameImageName } from './image-name.js';

/** The tags that earlier calls build. Null when one of them is not known yet. */
export function tagsBuiltBy(earlier: readonly ActionCall[]): string[] | null {
  const tags = earlier.filter(({ type }) => type === 'docker.build').map(({ params }) => params.image_tag);
  return tags.some(holdsTemplate) ? null : tags.filter((tag) => typeof tag === 'string');
}

/** Whether an engine works, can do what is asked, and has the images that will be neither built nor pulled. */
export async function inspectEngine(
  needs: { images: string[]; allowed: string[]; pull: boolean; lacks?: (engine: Engine) => string | null },
  { env, signal, earlier }: CheckContext,
): Promise<ActionProblem[]> {
  const built = tagsBuiltBy(earlier);
  const local = needs.images.filter((name) => !needs.pull && built?.every((tag) => !isSameImageName(tag, name)));
  const problems: ActionProblem[] = [];
  const note = (error: unknown): null => {
    if (!(error instanceof StepFailure)) throw error;
    problems.push({ param: [], message: error.message });
    return null;
  };
  const engine = await findEngine(env, signal).catch(note);
  if (!engine) return problems;
  for (const name of new Set(local)) {
    await findImage(name, { engine, built: [], allowed: needs.allowed, pull: false, network: false, signal }).catch(
      note,
    );
  }
  const message = needs.lacks?.(engine);
  return message ? [...problems, { param: [], message }] : problems;
}
