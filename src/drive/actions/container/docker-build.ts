import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { flag, list, text } from '../../../config/parsing.js';
import { type Log, StepFailure } from '../../../sandbox/index.js';
import { type ActionProblem, BREADTH, type CheckContext } from '../action.js';
import { type Action, type LimitsOf, defineAction } from '../define-action.js';
import { notListed, unlistedNames, withTimeLimit } from '../limits.js';
import * as parameter from '../parameters.js';
import { architectureField, cudaProblem } from './cuda.js';
import { type Engine, findEngine, outputOf } from './engine.js';
import { findImage, imageId, inspectEngine, tagsBuiltBefore } from './find-image.js';
import { imageField, imagePatternField, matchesImage } from './image-name.js';
import { type BuildPlan, type BuildRequest, dockerfileOf, outsideRoots, planBuild } from './plan-build.js';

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
  traits: {
    breadth: BREADTH.runsCode,
    // What a Dockerfile builds on is known only as far as the policy bounds it.
    images: (params, limits) => ({
      built: params ? params.image_tag : limits.image_tag_allowlist,
      used: limits.allowed_base_images,
    }),
  },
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
      ? await planBuild(context.root, request, limits, tagsBuiltBefore(context)).catch((error: unknown) => {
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

interface BuildOptions {
  tag: string;
  buildArgs: Record<string, string>;
  cache: boolean;
  network: boolean;
}

/** Builds the text that was checked, from a folder that no step can reach. Resolves to the image's id. */
async function buildImage(
  engine: Engine,
  plan: BuildPlan,
  options: BuildOptions,
  log: Log,
  signal: AbortSignal,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'review-swarm-build-'));
  const [file, idFile] = [join(folder, 'Dockerfile'), join(folder, 'id')];
  try {
    await writeFile(file, plan.dockerfile);
    if (plan.ignore !== null) await writeFile(`${file}.dockerignore`, plan.ignore);
    const args = ['build', ...buildFlags(engine, options), `--file=${file}`, `--iidfile=${idFile}`, plan.context];
    outputOf(await engine.call(args, signal, log), `Building ${options.tag} with ${engine.name}`);
    return imageId(await readFile(idFile, 'utf8'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function buildFlags({ name, startFlags }: Engine, { tag, buildArgs, cache, network }: BuildOptions): string[] {
  return [
    ...startFlags,
    // docker pulls only what is missing, and nothing is by now. The others' own image format drops health checks.
    ...(name === 'docker' ? [] : ['--pull=never', '--format=docker', `--layers=${cache}`]),
    '--force-rm',
    ...(cache ? [] : ['--no-cache']),
    ...(network ? [] : ['--network=none']),
    ...Object.entries(buildArgs).map(([key, value]) => `--build-arg=${key}=${value}`),
    `--tag=${tag}`,
  ];
}
