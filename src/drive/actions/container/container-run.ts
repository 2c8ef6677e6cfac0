import * as z from 'zod/mini';
import { expected, flag, list, text } from '../../../config/fields.js';
import { StepFailure } from '../../../sandbox/step-failure.js';
import { type Action, defineAction } from '../define-action.js';
import * as parameter from '../parameters.js';
import { notListed, overLimit, switchedOff, unlistedNames } from '../refusal.js';
import { withTimeLimit } from '../with-time-limit.js';
import { type Engine, findEngine } from './find-engine.js';
import { findImage } from './find-image.js';
import { imageField, imagePatternField, matchesImage } from './image-name.js';
import { inspectEngine } from './inspect-engine.js';
import { runContainer } from './run-container.js';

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
      if (values.wait_for_health && !image.hasHealthCheck) {
        throw new StepFailure(`${values.image} has no HEALTHCHECK to wait for. Add one, or remove wait_for_health.`);
      }
      const settings = {
        waitForHealth: values.wait_for_health,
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
