import { notListed, switchedOff } from '../refusal.js';
import { cudaProblem, cudaVersionOf } from './cuda.js';
import { isImageName, isSameImageName, matchesImage } from './image-name.js';
import type { OutsideReference } from './read-dockerfile.js';

export interface DockerfileRules {
  allowed_base_images: string[];
  allow_remote_add: boolean;
  pull: boolean;
  /** The tags of the images that the run has built by then. */
  built: readonly string[];
  architectures: readonly string[];
}

/** Why the policy refuses what one instruction reaches for, or null. */
export function judgeReference({ kind, written, value }: OutsideReference, rules: DockerfileRules): string | null {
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
