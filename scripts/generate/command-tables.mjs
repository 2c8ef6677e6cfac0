import { program } from '../../src/cli/run-cli.js';
import { code, codes, table } from './table.mjs';

const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const written = ({ flags }) => code(flags.replace(/<(.*)>/, '$1'));

function usage(command) {
  const names = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? name : `[${name}]`;
  });
  return [command.name(), ...names].join(' ');
}

/** Help gives a default that is no value in words, at the end of the description. */
function describe({ description, argChoices, defaultValue, mandatory }) {
  const [, meaning, unset = ''] = /^(.*?)(?: \(default: (.*)\))?$/.exec(description);
  const fallback = mandatory ? 'required' : defaultValue === undefined ? unset : code(defaultValue);
  return [fallback, sentence(meaning) + (argChoices ? `: ${codes(argChoices)}` : '')];
}

/** A flag that several commands share is one row. */
function sharedFlags(commands) {
  const rows = new Map();
  for (const command of commands) {
    for (const option of (command.commands[0] ?? command).options) {
      const id = JSON.stringify([written(option), ...describe(option)]);
      rows.set(id, [...(rows.get(id) ?? []), command.name()]);
    }
  }
  return [...rows].map(([id, names]) => {
    const [flag, ...rest] = JSON.parse(id);
    return [flag, names.length === commands.length ? 'all' : codes(names), ...rest];
  });
}

function tablesOf(command) {
  const name = command.name();
  if (command.commands.length > 0) {
    return [
      [`${name} commands`, commandList(command, { withInner: true })],
      [`${name} flags`, table(['Flag', 'Commands', 'Default', 'Meaning'], sharedFlags(command.commands))],
    ];
  }
  const rows = command.options.map((option) => [written(option), ...describe(option)]);
  return rows.length > 0 ? [[`${name} flags`, table(['Flag', 'Default', 'Meaning'], rows)]] : [];
}

function commandList({ commands }, { withInner = false } = {}) {
  const rows = commands.flatMap((command) =>
    withInner && command.commands.length > 0
      ? command.commands.map((inner) => [code(`${command.name()} ${usage(inner)}`), inner.description()])
      : [[code(usage(command)), command.description()]],
  );
  return table(['Command', 'Does'], rows);
}

export function commandTables() {
  const root = program({}, () => () => {});
  return Object.fromEntries([['commands', commandList(root)], ...root.commands.flatMap(tablesOf)]);
}
