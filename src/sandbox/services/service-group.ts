import { setTimeout as sleep } from 'node:timers/promises';
import { clipStart, withDeadline } from '../../system/index.js';
import type { Log, Shell } from '../shell.js';
import { ServiceFailure, StepFailure } from '../step-failure.js';
import { runIn } from './command-service.js';
import type { Service, ServiceCommand, ServiceInstance, ServicePlace } from './service.js';

const POLL_MS = 100;
/** For a `ready` that is run before its service starts, or after the work. It may be written to wait for ever. */
const ONE_LOOK_MS = 5000;
/** How long the end of a service may take to be noticed, once it no longer answers. */
const NOTICE_MS = 1000;
const SHOWN_CHARACTERS = 1000;

/** Services that run together in one network. */
export class ServiceGroup {
  readonly #started = new Map<Service, ServiceInstance>();
  #death: Promise<void> | undefined;
  #isStopping = false;

  /** `onDeath` gets the failure of the first service that ends by itself, and should abort the signals given here. */
  constructor(
    readonly place: ServicePlace,
    private readonly onDeath: (failure: ServiceFailure) => void,
  ) {}

  /** Starts a service, and waits until it is ready. */
  async start(service: Service, log: Log, signal: AbortSignal): Promise<void> {
    const { name, ready, timeoutMs } = service;
    await this.#refuseStranger(service, signal);
    let isReady = false;
    const instance = service.create(this.place, (how) => {
      if (this.#isStopping) return;
      const when = isReady ? 'while it was in use' : 'before it was ready';
      this.#death ??= this.#failure(service, `${how} ${when}.`).then(this.onDeath);
    });
    this.#started.set(service, instance);
    log(`service ${name}: starting\n`);
    let lastCheck = '';
    const late = new Error('late');
    const untilReady = async (bounded: AbortSignal): Promise<void> => {
      await instance.start(bounded);
      if (ready === null) return;
      lastCheck = `\n\`${ready.text}\` did not end.`;
      for (;;) {
        const { code, stdout, stderr } = await runIn(this.place, ready, { signal: bounded });
        if (code === 0) return;
        const printed = clipStart((stdout + stderr).trim(), SHOWN_CHARACTERS);
        lastCheck = `\n\`${ready.text}\` last exited with code ${code}${printed ? `:\n${printed}` : '.'}`;
        await sleep(POLL_MS, null, { signal: bounded }).catch(() => bounded.throwIfAborted());
      }
    };
    try {
      await withDeadline(signal, timeoutMs, () => late, untilReady);
    } catch (error) {
      await this.#death;
      signal.throwIfAborted();
      if (error === late)
        throw await this.#failure(
          service,
          `was not ready after ${timeoutMs / 1000} s (its \`timeoutMs\`).${lastCheck}`,
        );
      throw error instanceof StepFailure ? await this.#failure(service, `did not start. ${error.message}`) : error;
    }
    isReady = true;
    log(`service ${name}: ready\n`);
  }

  /** The last command of the work may have ended a service. This rejects if so, even if that has yet to be noticed. */
  async confirm(signal: AbortSignal): Promise<void> {
    for (const [{ ready }, instance] of this.#started) {
      if (instance.look) await instance.look(signal);
      else if (ready && !(await passes(this.place, ready, signal)))
        await sleep(NOTICE_MS, null, { signal }).catch(() => null);
    }
    await this.#death;
    signal.throwIfAborted();
  }

  /** The end of each service's log, under its name. */
  async logs(): Promise<string> {
    const all = [...this.#started].map(async ([{ name }, instance]) => {
      const output = (await instance.output()).trim();
      return output && `service ${name}: its log ends with\n${output}\n`;
    });
    return (await Promise.all(all)).join('');
  }

  /** Ends the services, the last one first, and closes their network. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#death;
    for (const instance of [...this.#started.values()].reverse()) await instance.stop();
    this.#started.clear();
    await this.place.loopback?.close();
  }

  /** On the host's network, another program on the service's port would be taken for it, and be written to. */
  async #refuseStranger({ name, ready }: Service, signal: AbortSignal): Promise<void> {
    const { shell, isolation, loopback } = this.place;
    if (loopback || !ready || !(await passes(this.place, ready, signal))) return;
    // A check that passes with no network at all has reached no other program.
    const offline: Shell = { ...shell, exec: (argv, options) => shell.exec(argv, { ...options, network: false }) };
    if (isolation.kind !== 'none' && (await passes({ ...this.place, shell: offline }, ready, signal))) return;
    throw new ServiceFailure(
      `The service ${name} was not started: \`${ready.text}\` passes without it, so another program may have its port. ` +
        'Stop that program, choose another port, or set `network: false` on the step, which gives it a loopback of its own.',
    );
  }

  async #failure(service: Service, what: string): Promise<ServiceFailure> {
    const output = (await this.#started.get(service)?.output())?.trim();
    return new ServiceFailure(`The service ${service.name} ${what}${output ? `\nIts log ends with:\n${output}` : ''}`);
  }
}

async function passes(place: ServicePlace, ready: ServiceCommand, signal: AbortSignal): Promise<boolean> {
  const late = new Error('late');
  return withDeadline(
    signal,
    ONE_LOOK_MS,
    () => late,
    (bounded) => runIn(place, ready, { signal: bounded }),
  ).then(
    ({ code }) => code === 0,
    (error: unknown) => (error === late ? false : Promise.reject(error)),
  );
}
