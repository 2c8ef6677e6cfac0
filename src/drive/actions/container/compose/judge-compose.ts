// What a Compose file may ask for. Only what is listed here reaches the engine, so a key that Compose gains is refused.
import * as z from 'zod/mini';
import { isWithin } from '../../../../sandbox/index.js';
import { clip } from '../../../../system/index.js';
import { notListed } from '../../limits.js';
import { isImageName, matchesImage } from '../image-name.js';

const asItIs = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, z.optional(z.unknown())])) as Record<
    Name,
    z.ZodMiniOptional<z.ZodMiniUnknown>
  >;

/** Allowed and left out: the runner names, starts, watches and removes the containers itself. */
const IGNORED_KEYS = [
  'develop',
  'labels',
  'logging',
  'profiles',
  'pull_policy',
  'restart',
  'stop_grace_period',
] as const;

/** Passed on as they are. None of them reaches beyond the container. */
export const HARMLESS_KEYS = [
  'cap_drop',
  'command',
  'cpus',
  'entrypoint',
  'expose',
  'hostname',
  'init',
  'links',
  'mem_limit',
  'mem_reservation',
  'pids_limit',
  'platform',
  'read_only',
  'shm_size',
  'stdin_open',
  'stop_signal',
  'tmpfs',
  'tty',
  'user',
  'working_dir',
] as const;

const NOT_ALLOWED = 'is not allowed in a service. Remove it, or write a Compose file for drive without it.';
const PORT = 'has to be one port, from 1 to 65535.';
const port = z.string().check(z.refine((text) => /^[1-9]\d*$/.test(text) && Number(text) < 65_536, PORT));
const name = z.string().check(z.regex(/^[\w.-]+$/));

const published = z.strictObject({
  target: z.number(),
  published: z.optional(port),
  host_ip: z.optional(z.enum(['127.0.0.1', '::1'], 'is refused: ports are on loopback only. Leave the address out.')),
  protocol: z.optional(z.literal('tcp', 'is refused: only TCP ports can be reached.')),
  ...asItIs('mode', 'name', 'app_protocol'),
});

const mount = z.strictObject({
  type: z.enum(['bind', 'volume', 'tmpfs'], NOT_ALLOWED),
  source: z.optional(z.string()),
  target: z.string(),
  volume: z.optional(z.strictObject(asItIs('nocopy'))),
  tmpfs: z.optional(z.strictObject(asItIs('size', 'mode'))),
  bind: z.optional(z.strictObject(asItIs('create_host_path', 'selinux'))),
  ...asItIs('read_only', 'consistency'),
});

const resources = z.optional(z.strictObject(asItIs('cpus', 'memory', 'pids')));

const container = z.strictObject({
  ...asItIs(...IGNORED_KEYS, ...HARMLESS_KEYS),
  image: z.string('is missing. Name an image that the policy allows.'),
  build: z.optional(z.never('is not allowed. Build the image with docker.build in a preparation, and name it here.')),
  container_name: z.optional(z.string()),
  environment: z._default(z.record(z.string(), z.nullable(z.string())), {}),
  healthcheck: z.optional(
    z.strictObject({
      test: z.optional(z.array(z.string())),
      ...asItIs('disable', 'interval', 'timeout', 'retries', 'start_period', 'start_interval'),
    }),
  ),
  depends_on: z._default(
    z.record(name, z.strictObject({ condition: z.string(), ...asItIs('required', 'restart') })),
    {},
  ),
  ports: z._default(z.array(published), []),
  volumes: z._default(z.array(mount), []),
  networks: z._default(z.record(name, z.nullable(z.strictObject({ aliases: z.optional(z.array(z.string())) }))), {}),
  deploy: z.optional(
    z.strictObject({
      resources: z.optional(z.strictObject({ limits: resources, reservations: resources })),
      placement: z.optional(z.strictObject({})),
    }),
  ),
});

const project = z.strictObject({
  ...asItIs('name'),
  services: z.record(name, container, 'is missing. List the containers there.'),
  networks: z._default(
    z.record(
      name,
      z.strictObject({
        driver: z.optional(z.literal('bridge', NOT_ALLOWED)),
        ipam: z.optional(z.strictObject({})),
        ...asItIs('name', 'labels', 'internal'),
      }),
    ),
    {},
  ),
  volumes: z._default(
    z.record(
      name,
      z.strictObject({ driver: z.optional(z.literal('local', NOT_ALLOWED)), ...asItIs('name', 'labels') }),
    ),
    {},
  ),
});

export type ComposeProject = z.output<typeof project>;
export type ComposeContainer = z.output<typeof container>;

/** `resolved` is what Compose printed, and `root` is the workspace. */
export function judgeCompose(
  resolved: unknown,
  { root, allowed }: { root: string; allowed: readonly string[] },
): { project: ComposeProject } | { problems: string[] } {
  const read = project.safeParse(withoutExtensions(resolved), { error: () => 'has a value that is not allowed.' });
  const problems = read.success
    ? Object.entries(read.data.services).flatMap(([key, each]) =>
        refusalsOf(each, root, allowed).map((refusal) => `services.${key}.${refusal}`),
      )
    : read.error.issues.flatMap((issue) =>
        issue.code === 'unrecognized_keys'
          ? issue.keys.map((key) => `${[...issue.path, clip(key, 60)].join('.')} ${NOT_ALLOWED}`)
          : `${issue.path.join('.') || 'What Compose printed'} ${issue.message}`,
      );
  return read.success && problems.length === 0 ? { project: read.data } : { problems };
}

function refusalsOf({ image, volumes }: ComposeContainer, root: string, allowed: readonly string[]): string[] {
  const isAllowed = isImageName(image) && allowed.some((pattern) => matchesImage(pattern, image));
  const outside = volumes.filter(({ type, source = '' }) => type === 'bind' && !isWithin(root, source));
  return [
    ...(isAllowed ? [] : [`image: ${notListed(clip(image, 200), 'allowed_images', allowed)}`]),
    ...outside.map(({ source }) => `volumes: ${source} is outside the workspace. Mount only the repository's files.`),
  ];
}

/** Keys that start with `x-` hold YAML's anchors. They mean nothing at the top of the file, or of a container. */
function withoutExtensions(resolved: unknown): unknown {
  const plain = (value: unknown): Record<string, unknown> =>
    Object.fromEntries(Object.entries(Object(value)).filter(([key]) => !key.startsWith('x-')));
  const top = plain(resolved);
  const services = Object.entries(Object(top.services)).map(([key, each]) => [key, plain(each)]);
  return { ...top, services: services.length > 0 ? Object.fromEntries(services) : undefined };
}
