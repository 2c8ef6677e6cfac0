// What a base whose tests fail means for the steps that follow.
import { UNFINISHED } from '../../sandbox/index.js';
import { type Redactor, digestOf, listSome, plural } from '../../system/index.js';
import type { RedCommand } from '../journal/baseline.js';
import type { StepState } from '../journal/state.js';
import { APPROVAL } from './ask.js';
import type { CommandRun, VerifyCommand } from './verify-commands.js';

/** A run with more failures is not compared test by test. */
const MOST_FAILED = 1000;
const MOST_NAMED = 20;

export function commandId({ step, text }: VerifyCommand): string {
  return digestOf([step.cwd, text]);
}

/** What is kept of a run's results, with secrets masked. */
export async function tally({ tests }: CommandRun, redactor: Redactor): Promise<RedCommand['tests']> {
  const red = tests?.filter(({ status }) => status === 'failed' || status === 'unloaded') ?? [];
  if (!tests || red.length === 0 || red.length > MOST_FAILED) return null;
  if (red.some(({ name }) => name.includes(UNFINISHED))) return null;
  return {
    failed: await Promise.all(red.map(({ name }) => redactor.text(name))),
    passed: tests.filter(({ status }) => status === 'passed').length,
  };
}

export function describeRed({ command, transcript, tests }: RedCommand): string {
  const named = tests ? `, in ${plural(tests.failed.length, 'test')}: ${listSome(tests.failed, MOST_NAMED)}` : '';
  return `\`${command}\` fails at the base${named}.\n${transcript}`;
}

/** `known` failures are all the base's, a `new` one is the work's, and of the rest nobody can be sure. */
export interface Comparison {
  kind: 'known' | 'new' | 'unsure';
  why: string;
}

/** Compares a command's failure on the work with its failure at the base. */
export function compareFailures(
  before: RedCommand['tests'],
  now: RedCommand['tests'],
  { hidesNothing, hasBaseMoved }: { hidesNothing: boolean; hasBaseMoved: boolean },
): Comparison {
  const unsure = (why: string): Comparison => ({ kind: 'unsure', why });
  if (before === null) return unsure('It does not report test by test.');
  if (now === null)
    return {
      kind: 'new',
      why: 'At the base its tests ran to their end, and only single ones failed. Now it fails otherwise.',
    };
  const added = now.failed.filter((name) => !before.failed.includes(name));
  if (added.length > 0) {
    const why = `These did not fail at the base: ${listSome(added, MOST_NAMED)}. Leave the other failures, which did.`;
    return { kind: 'new', why };
  }
  if (hasBaseMoved) return unsure('The base has moved since its failures were recorded.');
  if (!hidesNothing)
    return unsure('No further test fails, but the failure keeps the rest of the command from running.');
  if (now.passed < before.passed)
    return unsure(`${before.passed} of its tests passed at the base, and ${now.passed} do now.`);
  return { kind: 'known', why: `Only tests that failed at the base fail: ${listSome(now.failed, MOST_NAMED)}.` };
}

/** The answer that the step has yet to act on. */
export function freshAnswer({ answered, answers }: StepState): StepState['answers'][number] | undefined {
  return answered ? answers.at(-1) : undefined;
}

/** Whether an answer is a plain `word`, as a person may type it. */
export function says(answer: string, word: 'go on' | 'again'): boolean {
  const plain = answer
    .replace(/["'“”‘’`.!]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return word === 'again'
    ? /^((try|run) again|again|retry)$/i.test(plain)
    : /^(go on|continue)$/i.test(plain) || APPROVAL.test(plain);
}
