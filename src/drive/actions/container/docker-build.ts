import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { flag, list, text } from '../../../config/fields.js';
import { StepFailure } from '../../../sandbox/step-failure.js';
import type { ActionProblem, CheckContext } from '../action.js';
import { type Action, type LimitsOf, defineAction } from '../define-action.js';
import * as parameter from '../parameters.js';
import { notListed, unlistedNames } from '../refusal.js';
import { withTimeLimit } from '../with-time-limit.js';
import { buildImage } from './build-image.js';
import { architectureField, cudaProblem } from './cuda.js';
import { findEngine } from './find-engine.js';
import { findImage } from './find-image.js';
import { imageField, imagePatternField, matchesImage } from './image-name.js';
import { inspectEngine, tagsBuiltBy } from './inspect-engine.js';
import { type BuildRequest, dockerfileOf, outsideRoots, planBuild } from './plan-build.js';

const { optional, pathParameter, withDefault } = parameter;

const limitFields = {
  image_tag_allowlist: list(imagePatternField),
  allowed_base_images: list(imagePatternField),
  context_roots: z._default(list(parameter.workspacePath), ['.']),
  allowed_build_args: z._default(list(text('a name, which may hold *')), []),
  max_build_time_sec: z._default(parameter.seconds, 3600),
  layer_cache: z._default(flag, true),
  pull: z._default(flag, false),
  allow_remote_add: z._default(flag, false),
  network: z._default(flag, true),
};
type BuildLimits = LimitsOf<typeof limitFields>;

export const dockerBuild: Action = defineAction({
  type: 'docker.build',
  description: 'Builds a container image, and gives its id. Later builds of the run may use it as a base.',
  parameters: {
    image_tag: parameter.textParameter('The name to give it, such as acme/app:1.0', imageField),
    context_path: pathParameter('The folder that COPY reads from'),
    dockerfile_path: optional(pathParameter("The Dockerfile, if it is not the context's own")),
    build_args: withDefault(parameter.variablesParameter('Values for ARG'), {}),
    cuda_arch: optional(
      parameter.listParameter('The GPU architectures to compile for, such as sm_89', architectureField),
    ),
    no_cache: withDefault(parameter.flagParameter('Whether to build every layer again'), false),
  },
  limits: limitFields,
  refusals: {
    image_tag: (tag, { image_tag_allowlist: allowed }) =>
      !tag.includes('@') && allowed.some((pattern) => matchesImage(pattern, tag))
        ? null
        : notListed(tag, 'image_tag_allowlist', allowed),
    context_path: outsideRoots,
    dockerfile_path: (path, limits) => path && outsideRoots(path, limits),
    build_args: (values, limits) =>
      'BUILDKIT_SYNTAX' in values
        ? "BUILDKIT_SYNTAX is refused: it runs an image past the policy's allowed_base_images. Use a # syntax= line."
        : unlistedNames(values, 'allowed_build_args', limits.allowed_build_args),
  },
  inspect,
  async run(request, limits, { shell, images, env, log, ...context }) {
    const built = images.all();
    const plan = await planBuild(
      shell.workspace,
      request,
      limits,
      built.map(({ tag }) => tag),
    );
    if (plan.refusals.length > 0) throw new StepFailure(plan.refusals.join('\n'));
    const engine = await findEngine(env, context.signal);
    const time = { seconds: limits.max_build_time_sec, key: "the policy's max_build_time_sec" };
    const id = await withTimeLimit(time, context.signal, async (signal) => {
      const source = {
        engine,
        built,
        allowed: limits.allowed_base_images,
        pull: limits.pull,
        network: context.network,
      };
      for (const { name, isBase } of plan.images) {
        const image = await findImage(name, { ...source, log, signal });
        log(`${name} is ${image.id}\n`);
        // The name of an image that was built on a CUDA base no longer tells the version.
        const problem = isBase && cudaProblem(name, image.cudaVersion, plan.architectures);
        if (problem) throw new StepFailure(problem);
      }
      const cache = limits.layer_cache && !request.no_cache;
      const options = { tag: request.image_tag, buildArgs: request.build_args, cache };
      return buildImage(engine, plan, { ...options, network: limits.network && context.network }, log, signal);
    });
    await images.record({ tag: request.image_tag, id });
    return { output: id };
  },
});

async function inspect(
  values: Partial<BuildRequest>,
  limits: BuildLimits,
  context: CheckContext,
): Promise<ActionProblem[]> {
  const { context_path, dockerfile_path, build_args, image_tag = '', cuda_arch = [] } = values;
  const known = context_path !== undefined && dockerfile_path !== undefined && build_args !== undefined;
  const request = known ? { context_path, dockerfile_path, build_args, image_tag, cuda_arch } : null;
  const plan =
    request && isSettled(dockerfileOf(request), context)
      ? await planBuild(context.root, request, limits, tagsBuiltBy(context.earlier)).catch((error: unknown) => {
          if (error instanceof StepFailure) return { refusals: [error.message], images: [] };
          throw error;
        })
      : { refusals: [], images: [] };
  const needs = { images: plan.images.map(({ name }) => name), allowed: limits.allowed_base_images, pull: limits.pull };
  const param = [dockerfile_path ? 'dockerfile_path' : 'context_path'];
  return [...plan.refusals.map((message) => ({ param, message })), ...(await inspectEngine(needs, context))];
}

/** A Dockerfile that the run has yet to write or edit is judged when the build starts. */
function isSettled(path: string, { root, earlier }: CheckContext): boolean {
  const touched = earlier.some(({ params }) =>
    [params.path, params.to, params.save_to].some((given) => parameter.workspacePath.safeParse(given).data === path),
  );
  return !touched && existsSync(join(root, path));
}
