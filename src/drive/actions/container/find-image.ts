import { type Log, StepFailure } from '../../../sandbox/index.js';
import type { ActionProblem, BuiltImage, CheckContext } from '../action.js';
import { holdsTemplate } from '../define-action.js';
import { type Engine, findEngine, outputOf } from './engine.js';
import { type HealthCheck, readHealthCheck } from './health-check.js';
import { isSameImageName, nameToPull, parseImageName } from './image-name.js';

export interface Image {
  /** `sha256:` and 64 digits. */
  id: string;
  names: string[];
  cudaVersion: string | null;
  /** Its entry point and default arguments. */
  command: string[];
  healthCheck: HealthCheck | null;
}

interface ImageSource {
  engine: Engine;
  built: readonly BuiltImage[];
  allowed: readonly string[];
  pull: boolean;
  network: boolean;
  log?: Log;
  signal: AbortSignal;
}

/** The local image of an allowed name. This is the only place that pulls. */
export async function findImage(name: string, source: ImageSource): Promise<Image> {
  const { engine, signal } = source;
  const image = await inspectImage(name, engine, signal);
  // Each sandbox's preparation builds the same tag, and any of them may have been the last to set it.
  const ids = source.built.filter(({ tag }) => isSameImageName(tag, name)).map(({ id }) => id);
  if (ids.length > 0 && !ids.includes(image?.id ?? '')) {
    throw new StepFailure(
      `${name} is no longer the image that this run built: it was replaced or removed. Start a new run.`,
    );
  }
  if (image) return image;
  const remote = nameToPull(name, source.allowed);
  if (remote === null || !source.pull || !source.network) throw new StepFailure(absent(name, remote, source));
  outputOf(await engine.call(['pull', remote], signal, source.log), `Pulling ${remote}`);
  const pulled = await inspectImage(name, engine, signal);
  if (!pulled)
    throw new StepFailure(`${engine.name} takes ${name} for another image than ${remote}. Write the full name.`);
  return pulled;
}

function absent(name: string, remote: string | null, { engine, pull }: ImageSource): string {
  const start = `${engine.name} has no image ${name}`;
  if (remote === null) return `${start}, and a name under localhost is never pulled. Build or load it first.`;
  if (pull) return `${start}, and network: false forbids pulling it. Run "${engine.name} pull ${remote}" first.`;
  return `${start}, and the policy's pull is false. Run "${engine.name} pull ${remote}" first, or set pull: true there.`;
}

async function inspectImage(name: string, engine: Engine, signal: AbortSignal): Promise<Image | null> {
  const { code, stdout } = await engine.call(['inspect', '--type=image', name], signal);
  const image = code === 0 ? parseImage(stdout) : null;
  // Engines also answer to the start of an id, and podman to the end of a name in any registry.
  const { repository, digest } = parseImageName(name);
  const isIt = (known: string): boolean =>
    digest ? parseImageName(known).repository === repository : isSameImageName(known, name);
  return image?.names.some(isIt) ? image : null;
}

/** docker and podman print a list of one. buildah has a shape of its own. */
function parseImage(json: string): Image {
  const [found] = [JSON.parse(json)].flat();
  const config = found.Config && typeof found.Config === 'object' ? found.Config : (found.Docker?.config ?? {});
  return {
    id: imageId(found.Id ?? found.FromImageID),
    names: [found.FromImage, found.RepoTags, found.RepoDigests].flat().filter(Boolean),
    cudaVersion: /^CUDA_VERSION=(\d+\.\d+)/m.exec((config.Env ?? []).join('\n'))?.[1] ?? null,
    command: [...(config.Entrypoint ?? []), ...(config.Cmd ?? [])],
    healthCheck: readHealthCheck(found.Healthcheck ?? config.Healthcheck, config.Shell),
  };
}

export function imageId(printed: string): string {
  const digits = /^(?:sha256:)?([\da-f]{64})$/.exec(printed.trim())?.[1];
  if (!digits) throw new StepFailure('The container engine gave no image id. Check that it works, or name another.');
  return `sha256:${digits}`;
}

/** The tags that the run has built by the time of this call. Null when one of them is not known yet. */
export function tagsBuiltBefore({ earlier, built = [] }: CheckContext): string[] | null {
  const tags = earlier.filter(({ type }) => type === 'docker.build').map(({ params }) => params.image_tag);
  return tags.some(holdsTemplate) ? null : [...built, ...tags.filter((tag) => typeof tag === 'string')];
}

/** Whether an engine works, can do what is asked, and has the images that will be neither built nor pulled. */
export async function inspectEngine(
  needs: { images: string[]; allowed: string[]; pull: boolean; lacks?: (engine: Engine) => string | null },
  context: CheckContext,
): Promise<ActionProblem[]> {
  const { env, signal } = context;
  const built = tagsBuiltBefore(context);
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
