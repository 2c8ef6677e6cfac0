import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Log,
  type Service,
  type ServiceInstance,
  type ServicePlace,
  StepFailure,
  removeFolder,
} from '../../../../sandbox/index.js';
import { type Environment, messageOf } from '../../../../system/index.js';
import type { BuiltImages, Policy } from '../../action.js';
import { type Engine, findEngine } from '../engine.js';
import { findImage } from '../find-image.js';
import { type ComposeLimits, composeLimits } from './compose-limits.js';
import { confineProject } from './confine-project.js';
import { copyMounts } from './copy-mounts.js';
import { lacksCompose } from './engine-api.js';
import { type ComposeProject, judgeCompose } from './judge-compose.js';
import { planRelays, startRelay } from './relay-ports.js';
import { findCompose, resolveCompose } from './resolve-compose.js';
import { type RunningContainer, Stack } from './stack.js';

interface Declared extends Omit<Service, 'create'> {
  /** From the workspace's root. */
  compose: string;
  env: Record<string, string>;
}

interface Host {
  policy: Policy;
  images: BuiltImages;
  /** The runner's own, for the engine. */
  env: Environment;
  log: Log;
  /** Paths that no sandbox can reach. `files` is on the workspace's file system, and `sockets` is short. */
  newFolders(): { files: string; sockets: string };
}

export function composeService(declared: Declared, host: Host): Service {
  return { ...declared, create: (place, onEnd) => new ComposeInstance(declared, host, place, onEnd) };
}

class ComposeInstance implements ServiceInstance {
  readonly #life = new AbortController();
  readonly #folders: ReturnType<Host['newFolders']>;
  /** The relays, and the waits for each container. */
  readonly #helpers: Promise<unknown>[] = [];
  #stack: Stack | undefined;
  /** Those that have to keep running. */
  #watched: RunningContainer[] = [];

  constructor(
    private readonly declared: Declared,
    private readonly host: Host,
    private readonly place: ServicePlace,
    private readonly onEnd: (how: string) => void,
  ) {
    this.#folders = host.newFolders();
  }

  async start(signal: AbortSignal): Promise<void> {
    const { env, policy } = this.host;
    const { shell, loopback } = this.place;
    const { files, sockets } = this.#folders;
    const limits = composeLimits(policy) ?? { allowed: [], pull: false, network: false };
    const [engine, program] = await Promise.all([findEngine(env, signal), findCompose(env, signal)]);
    const lacking = lacksCompose(engine);
    if (lacking) throw new StepFailure(lacking);

    const project = await this.#read(program, limits, signal);
    const images = await this.#findImages(project, engine, limits, signal);
    for (const folder of [files, sockets]) await mkdir(folder, { recursive: true, mode: 0o700 });
    const mounts = await copyMounts(project, { shell, folder: files, signal });
    const file = join(files, 'compose.json');
    await writeFile(file, confineProject(project, { engine, images, mounts, network: limits.network && !loopback }));

    const stack = (this.#stack = new Stack(engine, env));
    await stack.up(program, file, sockets, signal);
    this.#watched = (await stack.containers(signal)).filter(({ name }) => !runsOnce(project, name));
    const ended = this.#watched.find(({ isRunning }) => !isRunning);
    if (ended) throw new StepFailure(`Its container ${ended.name} exited with code ${ended.code}.`);
    const life = this.#life.signal;
    for (const container of this.#watched) {
      const waiting = stack.waitFor(container, life).catch(messageOf);
      this.#helpers.push(waiting.then((code) => this.#lost(container, code)));
    }
    for (const relay of planRelays(project, {
      engine: engine.name,
      containers: this.#watched,
      loopback,
      sockets,
      env,
    })) {
      const started = await startRelay(relay, { env, life, signal });
      this.#helpers.push(
        started.ended.then((why) => this.onEnd(`lost its ports (${why || 'their relay was killed'})`)),
      );
    }
  }

  async look(signal: AbortSignal): Promise<void> {
    const now = (await this.#stack?.containers(signal)) ?? [];
    for (const container of this.#watched) {
      const { isRunning, code } = now.find(({ id }) => id === container.id) ?? {};
      if (!isRunning) this.#lost(container, code);
    }
  }

  async output(): Promise<string> {
    return (await this.#stack?.logs().catch((error: unknown) => `It cannot be read: ${messageOf(error)}`)) ?? '';
  }

  async stop(): Promise<void> {
    this.#life.abort();
    await Promise.all(this.#helpers);
    await this.#stack?.remove().catch((error: unknown) => {
      this.host.log(`service ${this.declared.name}: its containers may be left. ${messageOf(error)}\n`);
    });
    await removeFolder(Object.values(this.#folders), this.host.env);
  }

  #lost({ name }: RunningContainer, code: string | number | undefined): void {
    this.onEnd(`lost its container ${name} (exit code ${code === 0 || code ? code : 'unknown'})`);
  }

  async #read(program: string, { allowed }: ComposeLimits, signal: AbortSignal): Promise<ComposeProject> {
    const { compose, env: variables } = this.declared;
    const { shell, isolation } = this.place;
    const [root, path] = [shell.workspace, join(shell.workspace, compose)];
    if (!existsSync(path)) throw new StepFailure(`The workspace has no ${compose}. Commit it, or correct \`compose\`.`);
    const isIsolated = isolation.kind !== 'none';
    const resolved = await resolveCompose({ program, path, root, variables }, { shell, isIsolated, signal });
    const judged = judgeCompose(resolved, { root, allowed });
    if ('project' in judged) return judged.project;
    throw new StepFailure([`${compose} is refused:`, ...judged.problems].join('\n'));
  }

  /** The id of each image. Whether an image brings a health check is known only now. */
  async #findImages(
    { services }: ComposeProject,
    engine: Engine,
    { allowed, pull }: ComposeLimits,
    signal: AbortSignal,
  ): Promise<Map<string, string>> {
    const { images, log } = this.host;
    const source = { engine, built: images.all(), allowed, pull, network: !this.place.loopback, log, signal };
    const ids = new Map<string, string>();
    for (const [name, { image, ports, healthcheck }] of Object.entries(services)) {
      const { id, healthCheck } = await findImage(image, source);
      ids.set(image, id);
      const isOff = healthcheck?.disable === true || healthcheck?.test?.[0] === 'NONE';
      const isChecked = !isOff && (healthcheck?.test !== undefined || healthCheck !== null);
      if (ports.length === 0 || isChecked || this.declared.ready) continue;
      throw new StepFailure(
        `Nothing says when its container ${name} is ready. Give that a \`healthcheck\`, or give the service \`ready\`.`,
      );
    }
    return ids;
  }
}

/** Such as a migration, which another container waits for. */
function runsOnce({ services }: ComposeProject, name: string): boolean {
  return Object.values(services).some((each) => each.depends_on[name]?.condition === 'service_completed_successfully');
}
