// Finds the test runners that a command starts, through wrappers and package scripts.
import { join, nameOf } from '../../system/index.js';
import { findScripts, runsScripts } from './package-scripts.js';
import type { Runner, Sources, Use } from './runner.js';
import { RUNNERS } from './runners/index.js';
import { type SimpleCommand, type Word, readScript } from './shell-words.js';

/** Where a command stands. */
export interface Place {
  cwd: string;
  /** The package manager that runs the script that holds it. Null in the command that was given. */
  manager: string | null;
  /** The names of the package scripts that led to it. */
  scripts: readonly string[];
  /** What the commands that ran those scripts put before the package manager, such as variables. */
  outer: readonly Word[];
}

/** A command that starts no test runner. */
export interface Step extends Place {
  command: SimpleCommand;
}

export interface Call extends Step, Use {
  runner: Runner;
  /** The variables and wrappers before `program`. */
  before: readonly Word[];
  /** What runs earlier, test runners aside. */
  earlier: readonly Step[];
}

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;
export const KEYWORD = /^(if|then|elif|else|fi|for|while|until|do|done|case|esac|function|[!{}])$/;
/** Programs that start the program that their arguments name. */
const WRAPPER =
  /^(env|cross-env|dotenv|time|timeout|nice|exec|xvfb-run|npx|pnpx|bunx|corepack|npm|pnpm|yarn|bun|c8|nyc|uvx?|poetry|pdm|pipenv|hatch|coverage)(@.*)?$/;
const INTERPRETER = /^(python[\d.]*|pypy3?|node)$/;
const NOT_RUNNING = /^(add|install|i|remove|uninstall|pip|sync|ls|list|why|show|info|view)$/;
/** A wrapper's options whose value may be a runner's name. */
const NAMES_A_PACKAGE = /^(--(with|from|group|extra|package|source|filter|include|exclude)|-p)$/;
const DEEPEST = 8;
const MOST_COMMANDS = 1000;

export async function findCalls(script: string, sources: Sources): Promise<Call[]> {
  return (await findCommands(script, sources)).calls;
}

/** All that a script runs: the test runners, and the rest. */
export async function findCommands(script: string, sources: Sources): Promise<{ calls: Call[]; steps: Step[] }> {
  const calls: Call[] = [];
  const steps: Step[] = [];
  let count = 0;

  async function visitScript(text: string, start: Place): Promise<void> {
    let place = start;
    const outside: Place[] = [];
    for (const command of readScript(text)) {
      if (calls.length + steps.length >= MOST_COMMANDS) return;
      if (command === '(') outside.push(place);
      else if (command === ')') place = outside.pop() ?? place;
      else if (command.words[0]?.text === 'cd')
        place = { ...place, cwd: join(place.cwd, command.words[1]?.text ?? '') };
      else if (!(await visitCommand(command, place))) steps.push({ ...place, command });
    }
  }

  async function visitCommand(command: SimpleCommand, place: Place): Promise<boolean> {
    const { words } = command;
    for (const at of programsIn(words)) {
      const [before, rest] = [words.slice(0, at), words.slice(at)];
      const texts = rest.map(({ text }, i) => (i === 0 ? programName(text) : text));
      const scripts = runsScripts(texts) ? await findScripts(rest, place, sources) : [];
      for (const { name, text, cwd, manager } of scripts) {
        const inner = { cwd, manager, scripts: [...place.scripts, name], outer: [...place.outer, ...before] };
        if (inner.scripts.length <= DEEPEST && count++ < MOST_COMMANDS) await visitScript(text, inner);
      }
      if (scripts.length > 0) return true;
      const runner = RUNNERS.find((each) => each.recognise(texts) > 0);
      if (!runner) continue;
      const length = runner.recognise(texts);
      const use = { program: rest.slice(0, length), args: rest.slice(length) };
      calls.push({ ...place, ...use, command, runner, before, earlier: [...steps] });
      return true;
    }
    return false;
  }

  await visitScript(script, { cwd: '', manager: null, scripts: [], outer: [] });
  return { calls, steps };
}

/** `node_modules/jest/bin/jest.js` and `jest@29` are both `jest`. */
export function programName(word: string): string {
  const name = nameOf(word).replace(/(?<=.)@.*/, '');
  return word.includes('node_modules/') ? name.replace(/\.[cm]?js$/, '') : name;
}

/** Where a program's name may stand: at the start, and after a wrapper, whose own options are not known here. */
function programsIn(words: readonly Word[]): number[] {
  const texts = words.map(({ text }) => text);
  const first = texts.findIndex((text) => !ASSIGNMENT.test(text) && !KEYWORD.test(text));
  const program = programName(texts[first] ?? '');
  if (!WRAPPER.test(program) && !INTERPRETER.test(program)) return first < 0 ? [] : [first];
  if (NOT_RUNNING.test(texts[first + 1] ?? '')) return [];
  const mayBeProgram = (text: string, previous: string): boolean =>
    INTERPRETER.test(program)
      ? previous === '-m' || text.includes('bin/') || text.includes('node_modules/')
      : !NAMES_A_PACKAGE.test(previous);
  return texts.flatMap((text, i) => (i === first || (i > first && mayBeProgram(text, texts[i - 1] ?? '')) ? i : []));
}
