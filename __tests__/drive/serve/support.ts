import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach } from '@jest/globals';
import { runCli } from '../../support/run-bundle.js';
import { cleanEnv } from '../../support/temp-dir.js';

export const TOKEN = 'token-for-these-tests';
export const ENV = { REVIEW_SWARM_API_TOKEN: TOKEN };
export const SERVE = ['serve', '--port', '0', '--allow', 'drive.yaml'];

const running = new Set<() => Promise<unknown>>();
afterEach(async () => {
  await Promise.all([...running].map((stop) => stop()));
  running.clear();
});

/** `drive serve` in this process, or with `spawn` in one of its own, which `stop` can then kill. */
export async function startServer(dir, { args = [], allow = 'drive.yaml', spawn = false, env = {} }: any = {}) {
  const argv = ['drive', ...SERVE.with(-1, allow), '--format', 'json', ...args];
  let onLine;
  const listening = new Promise<string>((resolve) => (onLine = resolve));
  let ended, stop;
  if (spawn) {
    ended = runCli(argv, { cwd: dir, env: { ...ENV, ...env } });
    ended.child.stdout.once('data', onLine);
    stop = (signal = 'SIGTERM') => (ended.child.kill(signal), ended);
  } else {
    const cli = await import('../../../src/cli/run-cli.js');
    const { Interrupted } = await import('../../../src/system/index.js');
    const interrupt = new AbortController();
    let stderr = '';
    const streams = { stdout: { write: onLine }, stderr: { write: (text) => (stderr += text) } };
    const place = { startDir: dir, env: cleanEnv({ ...ENV, ...env }), signal: interrupt.signal };
    ended = cli.runCli(argv, { ...place, ...streams }).then((code) => ({ code, stderr }));
    stop = () => (interrupt.abort(new Interrupted()), ended);
  }
  running.add(stop);
  const { url } = JSON.parse(
    await Promise.race([listening, ended.then(({ stderr }) => Promise.reject(new Error(stderr)))]),
  );

  async function send(method, path, body?, headers: object = { authorization: `Bearer ${TOKEN}` }) {
    const isRaw = typeof body !== 'object' || Buffer.isBuffer(body) || body instanceof ReadableStream;
    const init: any = { method, headers, body: isRaw ? body : JSON.stringify(body), duplex: 'half' };
    const response = await fetch(url + path, init);
    return { status: response.status, headers: response.headers, json: (await response.json()) as any };
  }
  const view = async (id) => (await send('GET', `/tasks/${id}`)).json;
  return {
    url,
    stop,
    send,
    view,
    post: (path, body?) => send('POST', path, body),
    /** The task, once it is neither queued nor running. */
    stopped: async (id) => {
      for (; ; await sleep(25)) {
        const task = await view(id);
        if (!['queued', 'running'].includes(task.status)) return task;
      }
    },
  };
}
