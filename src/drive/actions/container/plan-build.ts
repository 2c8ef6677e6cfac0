import { posix, relative } from 'node:path';
import { StepFailure, followInside, isWithin } from '../../../sandbox/index.js';
import { withFile } from '../fs/workspace-files.js';
import { notListed, switchedOff } from '../limits.js';
import { architecturesIn, cudaProblem, cudaVersionOf } from './cuda.js';
import { isImageName, isSameImageName, matchesImage } from './image-name.js';
import type { OutsideReference } from './read-dockerfile.js';

const MAX_BYTES = 1_000_000;

export interface BuildRequest {
  context_path: string;
  dockerfile_path: string | null;
  image_tag: string;
  build_args: Record<string, string>;
  cuda_arch: string[] | null;
}

export interface BuildPlan {
  /** The host's path. */
  context: string;
  /** The text that was checked. */
  dockerfile: string;
  /** The Dockerfile's own ignore file, which takes the place of the context's. */
  ignore: string | null;
  /** Those that are allowed. */
  images: { name: string; isBase: boolean }[];
  architectures: string[];
  refusals: string[];
}

interface DockerfileRules {
  allowed_base_images: string[];
  allow_remote_add: boolean;
  pull: boolean;
  /** The tags of the images that the run has built by then. */
  built: readonly string[];
  architectures: readonly string[];
}

type BuildRules = Omit<DockerfileRules, 'architectures' | 'built'> & { context_roots: string[] };

export function dockerfileOf({ context_path, dockerfile_path }: BuildRequest): string {
  return dockerfile_path ?? posix.join(context_path, 'Dockerfile');
}

export function outsideRoots(path: string, { context_roots }: Pick<BuildRules, 'context_roots'>): string | null {
  const inside = context_roots.some((root) => root === '.' || isWithin(`/${root}`, `/${path}`));
  return inside ? null : notListed(path, 'context_roots', context_roots);
}

/** Reads the Dockerfile once, and judges it. With `built` null, any image may turn out to be one of the run's own. */
export async function planBuild(
  root: string,
  request: BuildRequest,
  rules: BuildRules,
  built: string[] | null,
): Promise<BuildPlan> {
  const path = dockerfileOf(request);
  const top = await followInside(root, '.');
  const [context, file] = await Promise.all([followInside(root, request.context_path), followInside(root, path)]);
  const astray = [context, file].map((real) => outsideRoots(relative(top, real) || '.', rules)).find(Boolean);
  if (astray) throw new StepFailure(`A link leads elsewhere. ${astray}`);

  const dockerfile = (await readText(root, path)).replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  // BuildKit takes a front end from a file that is JSON. Parsers differ on which characters are white space.
  const odd = /^\s*\{|(?![ \t\n])[\s\p{Cc}]/u.exec(dockerfile);
  if (odd) {
    const place = `${path}:${dockerfile.slice(0, odd.index).split('\n').length}`;
    throw new StepFailure(
      `${place}: This is JSON, a control character or an unusual space. Make it a plain Dockerfile.`,
    );
  }
  const { readDockerfile } = await import('./read-dockerfile.js');
  const { references, settings } = readDockerfile(dockerfile, request.build_args);
  const architectures = request.cuda_arch ?? architecturesIn([request.image_tag, ...settings]);
  const all = { ...rules, architectures, built: built ?? references.flatMap(({ value }) => value ?? []) };
  const judged = references.map((reference) => ({ ...reference, refusal: judgeReference(reference, all) }));
  return {
    context,
    dockerfile,
    ignore: await readText(root, `${path}.dockerignore`).catch(() => null),
    images: judged
      .filter(({ kind, refusal }) => !refusal && (kind === 'base' || kind === 'image'))
      .map(({ kind, value }) => ({ name: value ?? '', isBase: kind === 'base' })),
    architectures,
    refusals: judged.flatMap(({ line, refusal }) => (refusal ? [`${path}:${line}: ${refusal}`] : [])),
  };
}

function readText(root: string, path: string): Promise<string> {
  return withFile(root, path, 'read', async (file) => {
    if ((await file.stat()).size > MAX_BYTES) throw new StepFailure(`${path} is over ${MAX_BYTES} bytes. Shorten it.`);
    return file.readFile('utf8');
  });
}

/** Why the policy refuses what one instruction reaches for, or null. */
function judgeReference({ kind, written, value }: OutsideReference, rules: DockerfileRules): string | null {
  const unknown = `What ${written} stands for cannot be told before the build`;
  const cure = 'Write it out, or give each variable in it a value with ARG and use it as $NAME or ${NAME:-default}.';
  if (kind === 'option') return `${written} is refused: it could loosen the build's isolation. Remove it.`;
  if (kind === 'platform') return rules.pull ? null : switchedOff(`${written}, which may pull another image,`, 'pull');
  if (kind === 'remote') {
    if (rules.allow_remote_add) return null;
    return value === null
      ? `${unknown}, and the policy's allow_remote_add is false. Use COPY for a local file.`
      : switchedOff(`ADD of ${value}`, 'allow_remote_add');
  }
  if (value === null) return `${unknown}, so it cannot be held to the policy's allowed_base_images. ${cure}`;
  if (!isImageName(value)) {
    return `"${value}" is neither an earlier stage nor an image's name, so the policy's allowed_base_images cannot allow it. ${cure}`;
  }
  const allowed =
    rules.built.some((tag) => isSameImageName(tag, value)) ||
    rules.allowed_base_images.some((pattern) => matchesImage(pattern, value));
  if (!allowed) return notListed(value, 'allowed_base_images', rules.allowed_base_images);
  return kind === 'base' ? cudaProblem(value, cudaVersionOf(value), rules.architectures) : null;
}
