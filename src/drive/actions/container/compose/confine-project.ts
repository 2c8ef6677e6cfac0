import type { Engine } from '../engine.js';
import { type ComposeContainer, type ComposeProject, HARMLESS_KEYS } from './judge-compose.js';

export interface Confinement {
  engine: Pick<Engine, 'name' | 'startFlags'>;
  /** The id of each image, by the name that the file gives it. */
  images: ReadonlyMap<string, string>;
  /** What to mount for each path of the workspace. One that is absent here gets an empty volume. */
  mounts: ReadonlyMap<string, string>;
  /** Whether the containers may reach beyond each other. */
  network: boolean;
}

/**
 * The Compose file that is run. Networks and volumes lose their names, so that they are this project's alone. No port
 * is published: the runner relays them.
 */
export function confineProject({ services, networks, volumes }: ComposeProject, confinement: Confinement): string {
  const confined = {
    services: mapValues(services, (each) => confineContainer(each, confinement)),
    networks: mapValues(networks, ({ internal }) => ({ internal: internal === true || !confinement.network })),
    volumes: mapValues(volumes, () => ({})),
  };
  // Compose prints a dollar sign doubled. One that stood alone would be filled in when this file is read.
  return JSON.stringify(confined).replace(/\$\$?/g, () => '$$');
}

function confineContainer(container: ComposeContainer, { engine, images, mounts }: Confinement): object {
  const { image, environment, healthcheck, depends_on, deploy, container_name: alias = [] } = container;
  const ulimits = engine.startFlags.flatMap((flag) => {
    const [, name, most] = /^--ulimit=(\w+)=(\d+)/.exec(flag) ?? [];
    return name ? [[name, { soft: Number(most), hard: Number(most) }]] : [];
  });
  return {
    ...Object.fromEntries(HARMLESS_KEYS.map((key) => [key, container[key] ?? undefined])),
    image: images.get(image),
    pull_policy: 'never',
    security_opt: ['no-new-privileges'],
    ulimits: Object.fromEntries(ulimits),
    // A name with no value would get the runner's.
    environment: Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== null)),
    healthcheck: healthcheck && { ...healthcheck, test: healthTest(healthcheck.test, engine) },
    depends_on,
    deploy,
    networks: mapValues(container.networks, (each) => ({ aliases: [each?.aliases ?? [], alias].flat() })),
    volumes: container.volumes.map(({ type, source = '', target, read_only, volume, tmpfs }) => {
      if (type !== 'bind') return { type, source: source || undefined, target, read_only, volume, tmpfs };
      const shown = mounts.get(source);
      return shown ? { type, source: shown, target, read_only: true } : { type: 'volume', target };
    }),
  };
}

/** podman 4 splits the arguments of a `CMD` test at every space, so that `sh -c 'test -f x'` runs something else. */
function healthTest(test: string[] | undefined, { name }: Confinement['engine']): string[] | undefined {
  const [form, ...words] = test ?? [];
  if (name !== 'podman' || form !== 'CMD' || !words.some((word) => /\s/.test(word))) return test;
  return ['CMD-SHELL', words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ')];
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
