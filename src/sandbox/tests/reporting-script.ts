// A command with what its runners need in order to report.
import type { Call } from './find-calls.js';
import type { Reporting } from './runner.js';
import { quoteWord } from './shell-words.js';

export type Reported = Reporting & { call: Call };

/** Its streams are merged, because only then is their order known. */
export function reportingScript(
  command: string,
  reported: readonly Reported[],
  folder: string,
): { script: string; hasFiles: boolean } {
  const files = new Map(reported.flatMap((each) => Object.entries(each.files ?? {})));
  const exports = new Set(reported.flatMap(({ searchPath }) => (searchPath ? `export ${putFirst(searchPath)}` : [])));
  const preloads = [...new Set(reported.flatMap(({ preload }) => preload ?? []))];
  if (preloads.length > 0) {
    const options = preloads.map((name) => ` --require ${JSON.stringify(`${folder}/${name}`)}`).join('');
    exports.add(`export NODE_OPTIONS="$NODE_OPTIONS"${quoteWord(options)}`);
    if (reported.some(({ call }) => setsNodeOptions(call))) {
      files.set('node', nodeShim(folder, options));
      exports.add(`chmod +x ${quoteWord(`${folder}/node`)} && export ${putFirst({ variable: 'PATH', folder })}`);
    }
  }
  const writes = [...files].map(([name, text]) => `printf %s ${quoteWord(text)} > ${quoteWord(`${folder}/${name}`)}`);
  const setup = [`mkdir ${quoteWord(folder)}`, ...writes, ...exports].join(' && ');
  // In a bash of its own, so that messages count lines from the start of the command.
  const script = `exec 2>&1; export CI=true; ${files.size > 0 ? `${setup}; ` : ''}exec bash --norc -c -- ${quoteWord(withInsertions(command, reported))} bash`;
  return { script, hasFiles: files.size > 0 };
}

function putFirst({ variable, folder }: NonNullable<Reporting['searchPath']>): string {
  return `${variable}=${quoteWord(folder)}"\${${variable}:+:$${variable}}"`;
}

function setsNodeOptions({ outer, before, earlier }: Call): boolean {
  const words = [...outer, ...before, ...earlier.flatMap(({ command }) => command.words)];
  return words.some(({ text }) => text.startsWith('NODE_OPTIONS='));
}

/** Stands in for `node`, to put back the options that a script has replaced with its own. */
function nodeShim(folder: string, options: string): string {
  return `#!/usr/bin/env bash
options=${quoteWord(options)} own=${quoteWord(`${folder}:`)}
[[ $NODE_OPTIONS == *"$options"* ]] || export NODE_OPTIONS=$NODE_OPTIONS$options
exec "$(PATH=\${PATH//"$own"}; command -v node)" "$@"
`;
}

function withInsertions(command: string, reported: readonly Reported[]): string {
  const insertions = reported.flatMap(({ call, flags = [], searchPath }) => {
    if (call.manager !== null) return [];
    const replaced = searchPath && call.before.findLast(({ raw }) => raw.startsWith(`${searchPath.variable}=`));
    const name = call.command.isRedirected ? undefined : call.program.at(-1);
    return [
      ...(replaced
        ? [
            {
              at: replaced.end - replaced.raw.length + searchPath.variable.length + 1,
              text: `${quoteWord(searchPath.folder)}:`,
            },
          ]
        : []),
      ...(name ? [{ at: name.end, text: flags.map((flag) => ` ${flag}`).join('') }] : []),
    ];
  });
  return insertions.reduceRight((text, each) => text.slice(0, each.at) + each.text + text.slice(each.at), command);
}
