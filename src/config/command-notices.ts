/** A step or a preparation. */
interface WithCommands {
  value: { name: string };
  uses: { commands: readonly { command: string }[] };
}

const OPENS_DOCUMENT = /(?<!<)<<-?[ \t]{0,8}["'\\]?(\w+)/g;

/** Each is valid bash that is now and then meant, so it earns a notice and no refusal. */
const SLIPS: readonly [found: (command: string) => boolean, message: string][] = [
  [
    (command) => /\s\\[ \t]+\n/.test(command),
    'has a space after the "\\" that ends a line, so bash takes the next line for a new command. Remove the space.',
  ],
  [
    leavesDocumentOpen,
    'has a space after the word that ends a here-document, so bash runs nothing that follows. Remove the space.',
  ],
  [
    (command) => /^ *[\w./-]+[\u00A0\u3000]/m.test(command),
    "has a no-break or ideographic space, which bash takes for part of a program's name. Retype its spaces.",
  ],
  [
    (command) => /^[“”„‘’]/.test(command),
    'starts with a curly quote, which is not a quote to YAML. Use straight ones.',
  ],
];

/** What an editor or a paste may have left in a bash command that changes what it does. */
export function commandNotices(file: string, parts: readonly WithCommands[]): string[] {
  return parts.flatMap(({ value, uses }) =>
    SLIPS.filter(([found]) => uses.commands.some(({ command }) => found(command))).map(
      ([, message]) => `${file}: A command of ${value.name} ${message}`,
    ),
  );
}

function leavesDocumentOpen(command: string): boolean {
  const padded = new Set([...command.matchAll(/^\t*(\w+)[ \t]+$/gm)].map(([, word]) => word));
  return [...command.matchAll(OPENS_DOCUMENT)].some(([, word]) => padded.has(word));
}
