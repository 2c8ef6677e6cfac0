import { stripVTControlCharacters } from 'node:util';
import pLimit from 'p-limit';
import type { Config } from '../../config/index.js';
import type { Change, Repository } from '../../git/index.js';
import type { Side } from '../../probes/index.js';
import {
  type CommitSandbox,
  type CommitSandboxes,
  type Isolation,
  LimitExceeded,
  OutputTail,
  type Overlay,
  type Preparation,
  ServiceFailure,
  StepFailure,
  type TestOptions,
  type TestRun,
  type TestSuite,
  chooseProveCommands,
  commandService,
  openCommitSandboxes,
  openTestSuite,
  withServices,
} from '../../sandbox/index.js';
import { type Environment, UserError, memoise, plural, withDeadline } from '../../system/index.js';

/** Where a change may be run. */
interface Host {
  isolation: Isolation;
  /** The runner's own. */
  env: Environment;
}

export interface Subject {
  repo: Repository;
  change: Change;
  config: Config;
  signal: AbortSignal;
}

/** `prove.minutes` is spent. */
export class OutOfTime extends UserError {
  /** The end of what the command that was running had printed. */
  output = '';
}

export interface Trial extends Pick<TestOptions, 'again' | 'bail' | 'plain'> {
  command: string;
  files?: Overlay;
  /** After this long it is ended, and counts as a run that was `stopped`. */
  limitMs?: number;
}

export interface Run extends TestRun {
  command: string;
  /** Why it was ended, or could not start: a hang, a limit, a preparation that failed on the files. */
  stopped: string | null;
  ms: number;
}

/** One commit in a sandbox of its own, which is made when it is first used. */
export interface Checkout {
  run(trial: Trial): Promise<Run>;
  sandbox(): Promise<CommitSandbox>;
  remove(): Promise<void>;
}

interface Setup {
  preparations: Preparation[];
  suite: TestSuite;
  /** False if there is no test command. The suite can then run only the commands that it is given. */
  hasTests: boolean;
  /** The parts of the test command that run only if what comes before them passes. */
  later: string[];
}

const OUTPUT_CHARACTERS = 20_000;

/** Runs a change's code for one review: one thing at a time, and all within `prove.minutes`. */
export class Prover {
  /** The time spent on checking out and installing. */
  prepareMs = 0;
  #leftMs: number;
  readonly #inTurn = pLimit(1);
  readonly #shared = new Map<string, Checkout>();
  #headRun: Promise<Run> | undefined;
  #sandboxes: Promise<CommitSandboxes> | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly host: Host,
  ) {
    this.#leftMs = subject.config.prove.minutes * 60_000;
  }

  get leftMs(): number {
    return this.#leftMs;
  }

  /** The settings are the base's. What they leave open follows each commit's own files, so that a change of runner works. */
  readonly setup: (side: Side) => Promise<Setup> = memoise(async (side: Side) => {
    const { repo, change, config } = this.subject;
    const { preparations, test, later } = await chooseProveCommands(repo, change[side], config);
    return {
      preparations,
      suite: await openTestSuite(repo, change[side], { test: test ?? 'false', only: config.prove.only }),
      hasTests: test !== null,
      later,
    };
  });

  /** The checkouts that are kept for the whole review, by what they are for. */
  shared(use: 'tests' | 'models', side: Side): Checkout {
    const checkout = this.#shared.get(use + side) ?? this.fresh(side);
    this.#shared.set(use + side, checkout);
    return checkout;
  }

  /** The whole suite, on the head as it is. It is run once. */
  headRun(): Promise<Run> {
    const run = async (): Promise<Run> =>
      this.shared('tests', 'head').run({ command: (await this.setup('head')).suite.command });
    return (this.#headRun ??= run());
  }

  fresh(side: Side): Checkout {
    let made: Promise<CommitSandbox> | undefined;
    const sandbox = (): Promise<CommitSandbox> => (made ??= this.#create(side));
    return {
      sandbox,
      run: async (trial) => this.#run(await sandbox(), (await this.setup(side)).suite, trial),
      remove: async () => (await made?.catch(() => null))?.remove(),
    };
  }

  /** Waits for what is running, and removes every sandbox. */
  close(): Promise<void> {
    this.#leftMs = 0;
    return this.#inTurn(async () => (await this.#sandboxes?.catch(() => null))?.close());
  }

  async #create(side: Side): Promise<CommitSandbox> {
    const { repo, change } = this.subject;
    const { preparations } = await this.setup(side);
    return this.#spend(`while the ${side} was being installed`, async (signal) => {
      const startedAt = Date.now();
      const { base, head } = change;
      this.#sandboxes ??= openCommitSandboxes({ repo, ...this.host, base, head });
      const sandbox = await (await this.#sandboxes).create(change[side], preparations, signal);
      this.prepareMs += Date.now() - startedAt;
      return sandbox;
    });
  }

  async #run(sandbox: CommitSandbox, suite: TestSuite, trial: Trial): Promise<Run> {
    const { command, files = {}, limitMs = null, ...options } = trial;
    const tail = new OutputTail(OUTPUT_CHARACTERS);
    const hung = (): Error =>
      new LimitExceeded(`It had not ended after ${plural(Math.round((limitMs ?? 0) / 1000), 'second')}.`);
    let [startedAt, root] = [Date.now(), ''];
    const shown = (text: string): string => stripVTControlCharacters(root === '' ? text : text.replaceAll(root, ''));
    try {
      const run = await this.#spend(`while \`${command}\` was running`, async (outer) => {
        const shell = await sandbox.open(files, outer);
        [startedAt, root] = [Date.now(), `${shell.workspace}/`];
        const log = (text: string): void => tail.add(text);
        // A service may be the code under test, and what one run stores in it must not decide the next.
        const services = this.subject.config.prove.services.map((service) => commandService(service));
        const setting = { shell, isolation: this.host.isolation, network: false, log: () => undefined, signal: outer };
        return withServices(services, setting, ({ reach, signal: alive }) =>
          withDeadline(alive, limitMs, hung, (signal) => suite.run(reach(shell), command, { signal, log, ...options })),
        );
      });
      const tests = run.tests?.map((test) => ({ ...test, message: shown(test.message) })) ?? null;
      return { ...run, command, output: shown(run.output), tests, stopped: null, ms: Date.now() - startedAt };
    } catch (error) {
      if (error instanceof OutOfTime) error.output = shown(tail.text);
      if (!(error instanceof StepFailure)) throw error;
      // A test that lacked its service says nothing of the code.
      const built = root !== '' && !(error instanceof ServiceFailure);
      const ended = { code: null, output: shown(tail.text), tests: null, built };
      return { ...ended, command, stopped: error.message, ms: Date.now() - startedAt };
    }
  }

  #spend<Result>(doing: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { config, signal } = this.subject;
    const late = (): Error =>
      new OutOfTime(`The ${plural(config.prove.minutes, 'minute')} of \`prove.minutes\` ran out ${doing}.`);
    return this.#inTurn(async () => {
      const startedAt = Date.now();
      try {
        return await withDeadline(signal, this.#leftMs, late, work);
      } finally {
        this.#leftMs -= Date.now() - startedAt;
      }
    });
  }
}
