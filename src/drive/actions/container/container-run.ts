import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { expected, flag, list, text } from '../../../config/parsing.js';
import { type Log, StepFailure } from '../../../sandbox/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { notListed, overLimit, switchedOff, unlistedNames, withTimeLimit } from '../limits.js';
import * as parameter from '../parameters.js';
import { type Engine, findEngine, outputOf } from './engine.js';
import { type Image, findImage, inspectEngine } from './find-image.js';
import type { HealthCheck } from './health-check.js';
import { imageField, imagePatternField, matchesImage } from './image-name.js';
import { waitForHealth } from './wait-for-health.js';

const { argument, flagParameter, optional, seconds, withDefault } = parameter;
const A_PROGRAM = 'a program alone, or a list of a program and its arguments';

const commandField = list(argument).check(
  z.refine(([program]) => /^[\w./][^\s"]*$/.test(program ?? ''), {
    error: ({ input }) => expected(A_PROGRAM, String(input)),
  }),
);

export const containerRun: Action = defineAction({
  type: 'container.run',
  description: 'Runs a container with no access to the workspace, gives its output, and removes it.',
  traits: {
    breadth: BREADTH.runsContainer,
    images: (params, limits) => ({ used: params ? params.image : limits.allowed_images }),
  },
  parameters: {
    image: parameter.textParameter('The image', imageField),
    command: optional({
      ...parameter.listParameter("A program and its arguments, if not the image's own", argument),
      field: commandField,
    }),
    env: withDefault(parameter.variablesParameter('Environment variables'), {}),
    gpus: withDefault(flagParameter("Whether it gets the machine's GPUs"), false),
    wait_for_health: withDefault(
      flagParameter("Start the image's own command, wait until its HEALTHCHECK passes, then run command beside it"),
      false,
    ),
    timeout_sec: optional(parameter.integerParameter("A time limit shorter than the policy's", seconds)),
  },
  limits: {
    allowed_images: list(imagePatternField),
    allowed_commands: z._default(list(commandField), []),
    allowed_env: z._default(list(text('a name, which may hold *')), []),
    allow_gpus: z._default(flag, false),
    max_run_time_sec: z._default(seconds, 600),
    pull: z._default(flag, false),
    network: z._default(flag, false),
  },
  refusals: {
    image: (image, { allowed_images: allowed }) =>
      allowed.some((pattern) => matchesImage(pattern, image)) ? null : notListed(image, 'allowed_images', allowed),
    command: (command, { allowed_commands: allowed }) =>
      command === null || allowed.some((entry) => isAllowedBy(entry, command))
        ? null
        : notListed(
            JSON.stringify(command),
            'allowed_commands',
            allowed.map((entry) => JSON.stringify(entry)),
          ),
    env: (values, limits) => unlistedNames(values, 'allowed_env', limits.allowed_env),
    gpus: (wanted, limits) => (wanted && !limits.allow_gpus ? switchedOff('The use of GPUs', 'allow_gpus') : null),
    timeout_sec: (value, limits) => overLimit(value, 'max_run_time_sec', limits.max_run_time_sec),
  },
  inspect(values, { allowed_images: allowed, pull }, context) {
    const images = values.image ? [values.image] : [];
    return inspectEngine({ images, allowed, pull, lacks: (engine) => lacks(engine, values) }, context);
  },
  async run(values, limits, { images, env, network, log, ...context }) {
    const engine = await findEngine(env, context.signal);
    const lacking = lacks(engine, values);
    if (lacking) throw new StepFailure(lacking);
    const key = values.timeout_sec === null ? "the policy's max_run_time_sec" : 'timeout_sec';
    const time = { seconds: values.timeout_sec ?? limits.max_run_time_sec, key };
    return withTimeLimit(time, context.signal, async (signal) => {
      const source = { engine, built: images.all(), allowed: limits.allowed_images, pull: limits.pull, network };
      const image = await findImage(values.image, { ...source, log, signal });
      if (values.wait_for_health && !image.healthCheck) {
        throw new StepFailure(`${values.image} has no HEALTHCHECK to wait for. Add one, or remove wait_for_health.`);
      }
      const settings = {
        awaited: values.wait_for_health ? image.healthCheck : null,
        network: network && limits.network,
        seconds: time.seconds,
      };
      return { output: await runContainer(engine, { ...values, ...settings, image }, log, signal) };
    });
  },
});

/** A program alone may have any arguments. A longer entry is the whole command, with `*` for any one argument. */
function isAllowedBy(entry: readonly string[], command: readonly string[]): boolean {
  if (entry.length === 1) return entry[0] === command[0];
  return entry.length === command.length && entry.every((word, i) => word === '*' || word === command[i]);
}

function lacks(engine: Engine, values: { gpus?: boolean; wait_for_health?: boolean }): string | null {
  if (engine.name !== 'buildah' || !(values.gpus || values.wait_for_health)) return null;
  return 'gpus and wait_for_health need podman or docker, and the engine here is buildah. Install podman.';
}

const REMOVAL_MS = 60_000;

interface Container {
  image: Image;
  command: string[] | null;
  env: Record<string, string>;
  gpus: boolean;
  network: boolean;
  /** The check that has to pass before `command` runs. */
  awaited: HealthCheck | null;
  seconds: number;
}

/** Resolves to the command's output. The container is removed however it ends. */
async function runContainer(engine: Engine, container: Container, log: Log, signal: AbortSignal): Promise<string> {
  const name = `review-swarm-${randomUUID()}`;
  const call = async (what: string, args: string[], shown?: Log): Promise<string> =>
    outputOf(await engine.call(args, signal, shown), what);
  const { image, command, awaited } = container;
  const id = image.id.replace('sha256:', '');
  const flags = containerFlags(engine, container);
  const removal = ['rm', ...(engine.name === 'buildah' ? [] : ['--force', '--volumes']), name];
  const release = engine.callIfKilled(removal);
  try {
    if (engine.name === 'buildah') {
      await call('Making the container', [
        'from',
        '--pull=never',
        `--name=${name}`,
        ...engine.startFlags.filter(isForFrom),
        id,
      ]);
      return await call('The container', ['run', ...flags, name, '--', ...(command ?? image.command)], log);
    }
    // The command takes the entry point's place, so that the program which the policy allowed is the one that runs.
    const [program, ...args] = awaited ? [] : (command ?? []);
    const entry = program === undefined ? [] : [`--entrypoint=${program}`];
    await call('Making the container', ['create', `--name=${name}`, ...flags, ...entry, id, ...args]);
    if (!awaited) return await attach(engine, name, log, signal);
    await call('Starting the container', ['start', name]);
    await waitForHealth({ engine, name, check: awaited, log, signal });
    return command ? await call('The command', ['exec', name, ...command], log) : 'The container is healthy.';
  } finally {
    await engine.call(removal, AbortSignal.timeout(REMOVAL_MS)).finally(release);
  }
}

/** buildah takes some of its flags when it makes a container, and the others when it runs a command. */
function isForFrom(flag: string): boolean {
  return !flag.startsWith('--runtime');
}

function containerFlags({ name, startFlags }: Engine, { env, gpus, network, seconds }: Container): string[] {
  const common = [
    ...(network ? [] : ['--network=none']),
    ...Object.entries(env).map(([key, value]) => `--env=${key}=${value}`),
  ];
  if (name === 'buildah') return [...startFlags.filter((flag) => !isForFrom(flag)), ...common];
  const confined = [...startFlags, ...common, '--pull=never', '--security-opt=no-new-privileges', '--stop-timeout=0'];
  if (name === 'docker') return [...confined, ...(gpus ? ['--gpus=all'] : [])];
  // podman 4 accepts --gpus and ignores it. Its own time limit holds even if the runner is killed.
  return [...confined, `--timeout=${seconds + 10}`, ...(gpus ? ['--device=nvidia.com/gpu=all'] : [])];
}

/** A container's first process may ignore the signal that its client passes on, so an abort kills the container. */
async function attach(engine: Engine, name: string, log: Log, signal: AbortSignal): Promise<string> {
  const kill = (): void => void engine.call(['kill', name], AbortSignal.timeout(REMOVAL_MS)).catch(() => undefined);
  signal.addEventListener('abort', kill);
  try {
    return outputOf(await engine.call(['start', '--attach', name], signal, log), 'The container');
  } finally {
    signal.removeEventListener('abort', kill);
  }
}
