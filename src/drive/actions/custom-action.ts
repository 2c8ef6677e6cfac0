import * as z from 'zod/mini';
import { type Field, convert, expand, expected, list, mapping, number, oneOf, text } from '../../config/parsing.js';
import { StepFailure, resolveInside } from '../../sandbox/index.js';
import { clipStart, findProgram, unknownName } from '../../system/index.js';
import type { PermittedAction } from './action.js';
import { permit } from './define-action.js';
import { withTimeLimit } from './limits.js';
import {
  type Parameter,
  VARIABLE_NAME,
  argument,
  argumentProblem,
  choiceParameter,
  flagParameter,
  integerParameter,
  pathParameter,
  seconds,
  textParameter,
  verbatim,
  withDefault,
} from './parameters.js';

type CustomValue = string | number | boolean;

const whole = number('a whole number', Number.isSafeInteger);
const parameterDeclaration = mapping('key', {
  type: oneOf('parameter type', ['string', 'integer', 'boolean', 'path', 'choice']),
  description: z.optional(text('a description')),
  default: z.optional(verbatim),
  pattern: z.optional(text('a regular expression', patternProblem)),
  values: z.optional(list(text('a value'))),
  min: z.optional(whole),
  max: z.optional(whole),
});
type ParameterDeclaration = z.output<typeof parameterDeclaration>;

const TYPE_OF_KEY = { pattern: 'string', values: 'choice', min: 'integer', max: 'integer' } as const;

/** One parameter of a team's own action. A type's name stands for a declaration with nothing else. */
const customParameter: Field<Parameter<CustomValue> & { isPath: boolean }> = convert(
  expand((value) => (typeof value === 'string' ? { type: value } : value), parameterDeclaration).check(
    ({ value, issues }) => {
      const refuse = (key: string, message: string) =>
        issues.push({ code: 'custom', path: [key], message, input: value });
      if (issues.length > 0) return;
      for (const [key, type] of Object.entries(TYPE_OF_KEY)) {
        if (key in value && value.type !== type) refuse(key, `This is only for the type ${type}. Remove it.`);
      }
      if (value.type === 'choice' && !value.values?.length)
        refuse('values', expected('the values to choose from', undefined));
      if (value.default === undefined) return;
      for (const { message } of typed(value).field.safeParse(value.default).error?.issues ?? [])
        refuse('default', message);
    },
  ),
  (declared) => {
    const parameter = typed(declared);
    const fallback = parameter.field.safeParse(declared.default).data;
    return {
      ...(fallback === undefined ? parameter : withDefault(parameter, fallback)),
      isPath: declared.type === 'path',
    };
  },
);

function typed({
  type,
  description = `A ${type}`,
  pattern,
  values = [],
  min = 0,
  max,
}: ParameterDeclaration): Parameter<CustomValue> {
  if (type === 'boolean') return flagParameter(description);
  if (type === 'path') return pathParameter(description);
  if (type === 'choice') return choiceParameter(description, values);
  if (type === 'integer') {
    const range =
      max === undefined ? `${min} or more (the policy's min)` : `from ${min} to ${max} (the policy's min and max)`;
    const valid = (value: number): boolean => Number.isSafeInteger(value) && value >= min && value <= (max ?? value);
    const parameter = integerParameter(description, number(`a whole number, ${range}`, valid));
    return { ...parameter, json: { ...parameter.json, minimum: min, maximum: max } };
  }
  const anchored = pattern && `^(?:${pattern})$`;
  const mismatch = (value: string): string | null =>
    !anchored || new RegExp(anchored, 'u').test(value)
      ? null
      : expected(`text that fits the policy's pattern ${pattern}`, value);
  const parameter = textParameter(
    description,
    text('text', (value) => argumentProblem(value) ?? mismatch(value)),
  );
  return { ...parameter, json: { ...parameter.json, pattern: anchored } };
}

function patternProblem(pattern: string): string | null {
  try {
    RegExp(pattern, 'u');
    return null;
  } catch {
    return expected('a regular expression', pattern);
  }
}

const PLACEHOLDER = /(?<!\$)\{([A-Za-z_]\w*)\}/g;
const TEMPLATE = /(?<!\$)\{\{\s*[A-Za-z_][\w.-]*\s*\}\}/;
const SHELL = /(^|\/)(ba|da|z|k|a)?sh$/;
const A_NAME = 'a name such as acme.migrate';
const A_LIST = 'a list of a program and its arguments, such as [make, "{target}"]';

const declaration = mapping('policy key', {
  type: text(A_NAME, (type) => (/^[a-z][\w-]*(\.[\w-]+)*$/i.test(type) ? null : expected(A_NAME, type))),
  description: z.optional(text('a description')),
  command: z.array(argument, { error: ({ input }) => expected(A_LIST, input) }),
  params: z._default(
    z.record(z.string().check(z.regex(VARIABLE_NAME)), customParameter, {
      error: ({ input }) => expected('a mapping of names (letters, digits and _) to types', input),
    }),
    {},
  ),
  max_time_sec: z._default(seconds, 3600),
});

/** A team's own action: a fixed argument list with typed values in it, run in the sandbox with no shell. */
export const customAction: Field<PermittedAction> = convert(
  declaration.check(({ value, issues }) => {
    if (issues.length > 0) return;
    for (const problem of commandProblems(value.command, Object.keys(value.params))) {
      issues.push({ code: 'custom', input: value, ...problem });
    }
  }),
  permitDeclared,
);

function commandProblems(command: readonly string[], names: string[]): { path: PropertyKey[]; message: string }[] {
  if (!command[0]) return [{ path: ['command'], message: expected(A_LIST, null) }];
  const wrong = command.flatMap((word, i) => {
    const used = namesIn(word);
    const messages = used.filter((name) => !names.includes(name)).map((name) => unknownName('parameter', name, names));
    if (i === 0 && used.length > 0) messages.push('A parameter cannot choose the program. Write its name out.');
    if (used.length > 0 && /^(-|--[^=]*)\{/.test(word)) {
      messages.push('A parameter cannot name an option. Write the option out, as in --level={level}.');
    }
    if (used.length > 0 && TEMPLATE.test(word)) messages.push('Here a parameter has single braces, as in {name}.');
    if (used.length > 0 && i === scriptAt(command)) {
      messages.push(
        `A shell would read the value as code. Pass it as an argument: [sh, -c, 'echo "$1"', sh, "{name}"].`,
      );
    }
    return messages.map((message) => ({ path: ['command', i], message }));
  });
  const unused = names.filter((name) => !command.flatMap(namesIn).includes(name));
  return [
    ...wrong,
    ...unused.map((name) => ({ path: ['params', name], message: `The command has no {${name}}. Add it.` })),
  ];
}

/** Where the script of `sh -c` is, or -1. */
function scriptAt(command: readonly string[]): number {
  const shell = command.findIndex((word) => SHELL.test(word));
  const flag = shell < 0 ? -1 : command.findIndex((word, i) => i > shell && /^-[a-z]*c[a-z]*$/.test(word));
  return flag < 0 ? -1 : command.findIndex((word, i) => i > flag && !word.startsWith('-'));
}

function namesIn(word: string): string[] {
  return [...word.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

function permitDeclared({ description, command, params, max_time_sec }: z.output<typeof declaration>): PermittedAction {
  const [program = ''] = command;
  // No value is empty, so only one that starts an argument can make it an option.
  const leading = Object.keys(params).filter((name) => command.some((word) => word.startsWith(`{${name}}`)));
  const refuseOption = (value: CustomValue): string | null =>
    String(value).startsWith('-')
      ? `"${value}" is refused: where the policy's command has it, ${program} would read it as an option.`
      : null;
  return permit<Record<string, CustomValue>, object>(
    {
      description: description ?? `Runs ${command.join(' ')}`,
      parameters: params,
      refusals: Object.fromEntries(leading.map((name) => [name, refuseOption])),
      async inspect(_values, _limits, { env }) {
        if (program.includes('/') || findProgram(program, env)) return [];
        const cure = 'Install it. If a preparation puts it on PATH, start the command with env.';
        return [{ param: [], message: `The policy's command runs ${program}, which is not on PATH. ${cure}` }];
      },
      async run(values, _, { shell, network, log, signal }) {
        for (const [name, { isPath }] of Object.entries(params)) {
          if (isPath) await resolveInside(shell.workspace, String(values[name]));
        }
        const argv = command.map((word) => word.replace(PLACEHOLDER, (_all, name: string) => String(values[name])));
        const time = { seconds: max_time_sec, key: "the policy's max_time_sec" };
        const result = await withTimeLimit(time, signal, (bounded) =>
          shell.exec(argv, { network, log, signal: bounded }),
        );
        if (result.code === 0) return { output: result.stdout };
        const ending = result.code === null ? 'was ended by a signal' : `exited with ${result.code}`;
        throw new StepFailure(`${program} ${ending}.\n${clipStart(result.stderr || result.stdout, 2000)}`.trim());
      },
    },
    { max_time_sec },
  );
}
