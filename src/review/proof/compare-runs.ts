// What one run of the tests says, set against another.
import type { TestResult } from '../../sandbox/index.js';
import type { Run } from './prover.js';

export function isRed({ status }: TestResult): boolean {
  return status === 'failed' || status === 'unloaded';
}

export function redTests({ tests }: Run): TestResult[] {
  return tests?.filter(isRed) ?? [];
}

export function passedTests({ tests }: Run): TestResult[] {
  return tests?.filter(({ status }) => status === 'passed') ?? [];
}

export function isGreen(run: Run): boolean {
  return run.code === 0 && redTests(run).length === 0;
}

/** Of the tests that are red in `run`, those that are not red in `other`. */
export function redOnlyIn(run: Run, other: Run): TestResult[] {
  const known = new Set(redTests(other).map(({ name }) => name));
  return redTests(run).filter(({ name }) => !known.has(name));
}

/** Runners add groups, files and parameters to a test's own name. */
export function isOf(result: TestResult, { name }: { name: string }): boolean {
  const around = result.name.split(name);
  return around.slice(1).some((after, i) => !/\w$/.test(around[i] ?? '') && !/^\w/.test(after));
}

/** `unclear` is a failure that no test owns up to, such as that of a compiler, a linter or a coverage floor. */
export type Effect = 'noticed' | 'unclear' | 'unnoticed';

/** What the tests made of an edit, given how they ran on the head as it is. */
export function effectOf(run: Run, head: Run): Effect {
  if (!run.built) return 'unclear';
  if (run.stopped !== null) return 'noticed';
  if (run.tests === null) return run.code === 0 ? 'unnoticed' : 'unclear';
  const broken = redOnlyIn(run, head);
  if (broken.some(({ status }) => status === 'failed')) return 'noticed';
  const isWhole = run.command === head.command;
  const isShort = passedTests(run).length < (isWhole ? passedTests(head).length : 1);
  const isUnexplained = run.code !== 0 && (isWhole ? head.code === 0 : redTests(run).length === 0);
  return broken.length > 0 || isShort || isUnexplained ? 'unclear' : 'unnoticed';
}

const NO_NETWORK =
  /\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND|network is unreachable|failure in name resolution|name or service not known|could not resolve host|no such host|failed to lookup address|dial (tcp|udp):? (lookup|\S+:53\b))/i;

/** Whether a failure may come from the sandbox having no network. */
export function wantsNetwork(text: string): boolean {
  return NO_NETWORK.test(text);
}

/** How a run that is not green ended, to follow its command in a sentence. */
export function endingOf({ stopped, code }: Run): string {
  if (stopped !== null) return `did not finish. ${stopped.replace(/\.$/, '')}`;
  return code === null ? 'was ended by a signal' : `exited with code ${code}`;
}
