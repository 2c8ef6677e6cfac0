import * as z from 'zod/mini';
import type { Preparation } from '../sandbox/index.js';
import type { ProveSettings } from './config.js';
import {
  type Field,
  about,
  convert,
  expand,
  expected,
  flag,
  glob,
  list,
  mapping,
  minutes,
  text,
  whole,
} from './yaml/fields.js';

const command = text('a bash command');
const forFiles = text('a bash command', (value) =>
  value.includes('{files}') ? null : 'Write {files} where the command takes the names of the test files.',
);

const A_VALUE = "a value (none of this machine's variables is passed on to a change)";
const variables = z.record(
  z.string().check(z.regex(/^[A-Za-z_]\w*$/)),
  z.string({ error: ({ input }) => expected(A_VALUE, input) }),
  {
    error: ({ input }) => expected('a mapping of variables, named with letters, digits and _, to their values', input),
  },
);

const preparation = expand(
  (value) => (typeof value === 'string' ? { command: value } : value),
  mapping('key', {
    name: about('Shown if it fails', z.optional(text('a name')), { unset: 'its place in the list' }),
    command: about('A bash command. An item that is only text is taken for this', command),
    inputs: about(
      'Patterns of the files that key its cache. It runs again when one is edited',
      z._default(list(glob), []),
    ),
    produces: about('Paths that must exist afterwards', z._default(list(text('a path')), [])),
    exports: about('Variables for the tests', z._default(variables, {})),
    env: about('Variables for this command', z._default(variables, {})),
    network: about('Whether it may use the network', z._default(flag, true)),
    timeoutMs: about('Its time limit', z.optional(whole('a whole number above 0', 1))),
  }),
);

const preparations = convert(list(preparation), (items): Preparation[] =>
  items.map(({ name, command: written, timeoutMs = null, ...rest }, i) => ({
    ...rest,
    name: name ?? String(i + 1),
    work: { command: written },
    timeoutMs,
  })),
).check(
  z.refine(
    (all) => new Set(all.map(({ name }) => name)).size === all.length,
    'Two preparations have the same name. Rename one.',
  ),
);

const NO_COMPOSE =
  "A proof cannot run a Compose file: a change's containers would run outside the sandbox. Start the server with `command` and `ready`.";

const service = mapping('key', {
  name: about('Shown if it fails', text('a name')),
  command: about('A bash command that runs the service, and stays in the foreground', command),
  ready: about('A bash command that passes once the service is ready', command),
  env: about('Variables for both commands', z._default(variables, {})),
  timeoutMs: about('How long it may take to be ready', z._default(whole('a whole number above 0', 1), 60_000)),
});

const withoutCompose = z
  .transform((item: unknown) => item)
  .check(z.refine((item) => !('compose' in Object(item)), { error: NO_COMPOSE, path: ['compose'] }));

const services = list(z.pipe(withoutCompose, service)).check(
  z.refine(
    (all) => new Set(all.map(({ name }) => name)).size === all.length,
    'Two services have the same name. Rename one.',
  ),
);

export function proveField(defaults: ProveSettings): Field<ProveSettings> {
  const written = mapping('key', {
    test: about('The command that runs all tests', z.optional(command), {
      unset: '`verify`, else the usual test command',
    }),
    only: about('The same for some test files, which take the place of `{files}`', z.optional(forFiles), {
      unset: 'known for the usual runners',
    }),
    prepare: about(
      'What to install or build first, as in drive. An empty list installs nothing',
      z.optional(preparations),
      {
        unset: 'the usual install',
      },
    ),
    services: about(
      'Servers that the tests reach on loopback. They start anew for each run',
      z._default(services, defaults.services),
    ),
    minutes: about('Time in the sandbox, on top of `budget.minutes`', z._default(minutes, defaults.minutes)),
    require: about(
      "`true` lowers a model's blocker about behaviour to a concern unless it is reproduced",
      z._default(flag, defaults.require),
    ),
  });
  return convert(written, ({ test = null, only = null, prepare = null, ...rest }) => ({
    test,
    only,
    prepare,
    ...rest,
  }));
}
