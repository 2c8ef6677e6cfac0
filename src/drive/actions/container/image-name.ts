import { type Field, expected, text } from '../../../config/parsing.js';
import { matchesWildcard } from '../limits.js';

interface ImageName {
  /** Null when the name has none. */
  registry: string | null;
  /** With its registry, unless that is Docker Hub or localhost: engines add those to a short name by themselves. */
  repository: string;
  tag: string | null;
  digest: string | null;
}

const NAME =
  /^([a-z\d][a-z\d.-]*(:\d+)?\/)?[a-z\d][a-z\d._-]*(\/[a-z\d][a-z\d._-]*)*(:\w[\w.-]*)?(@sha256:[\da-f]{64})?$/;
/** podman and buildah read these as an archive, a folder or a daemon of the host. */
const TRANSPORT = /^(containers-storage|dir|docker-archive|docker-daemon|oci|oci-archive|ostree|sif|tarball):/;
const HUB = new Set(['docker.io', 'index.docker.io', 'registry-1.docker.io']);

export function isImageName(name: string): boolean {
  return NAME.test(name) && !TRANSPORT.test(name);
}

const A_NAME = 'an image name in lower case, such as acme/app:1.0';
const A_PATTERN = 'an image name that may hold *, such as acme/* or nvidia/cuda:13.*';
export const imageField: Field<string> = text(A_NAME, (name) => (isImageName(name) ? null : expected(A_NAME, name)));
export const imagePatternField: Field<string> = text(A_PATTERN, (pattern) =>
  isImageName(pattern.replaceAll('*', '0')) ? null : expected(A_PATTERN, pattern),
);

/** Reads patterns too. */
export function parseImageName(name: string): ImageName {
  const [, place = '', tag = null, digest = null] = /^(.*?)(?::([^:/@]*))?(?:@(.*))?$/.exec(name) ?? [];
  const registry = /^(localhost|[^/]*[.:][^/]*)\//.exec(place)?.[1] ?? null;
  const path = registry === null ? place : place.slice(registry.length + 1);
  const implied = registry === null || registry === 'localhost' || HUB.has(registry);
  return { registry, repository: implied ? path.replace(/^library\/(?=[^/]+$)/, '') : place, tag, digest };
}

export function isSameImageName(one: string, other: string): boolean {
  const [a, b] = [parseImageName(one), parseImageName(other)];
  return a.repository === b.repository && (a.tag ?? 'latest') === (b.tag ?? 'latest') && a.digest === b.digest;
}

/** A pattern with no tag is for every tag. A digest decides what is used, so a tag beside it counts for nothing. */
export function matchesImage(pattern: string, name: string): boolean {
  const [wanted, image] = [parseImageName(pattern), parseImageName(name)];
  const elsewhere = ({ registry, repository }: ImageName): boolean => repository.startsWith(`${registry}/`);
  if (elsewhere(image) !== elsewhere(wanted) && wanted.repository !== '**') return false;
  if (!matchesWildcard(wanted.repository, image.repository)) return false;
  if (wanted.digest) return wanted.digest === image.digest;
  if (wanted.tag === null || wanted.tag === '*') return true;
  return image.digest === null && matchesWildcard(wanted.tag, image.tag ?? 'latest');
}

/** The full name to pull, so that no search list chooses the registry. Null for an image that is only ever local. */
export function nameToPull(name: string, patterns: readonly string[]): string | null {
  const { registry } = parseImageName(name);
  const remote = patterns.filter((pattern) => parseImageName(pattern).registry !== 'localhost');
  if (registry === 'localhost' || !remote.some((pattern) => matchesImage(pattern, name))) return null;
  return registry === null ? `docker.io/${name.includes('/') ? '' : 'library/'}${name}` : name;
}
