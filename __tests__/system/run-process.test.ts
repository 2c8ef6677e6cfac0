import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { runProcess } from '../../src/system/run-process.js';

const node = (script, options = {}) => runProcess(process.execPath, ['-e', script], { env: {}, ...options });

/** A script that starts a child, which holds a connection open for as long as it lives. */
async function withGrandchild(onceStarted) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const child = `net.connect(${(server.address() as any).port}, '127.0.0.1', () => process.send('up'))`;
  const stdio = "['ignore', 'inherit', 'inherit', 'ipc']";
  const script = `child_process.spawn(process.execPath, ['-e', "${child}"], { stdio: ${stdio} })
    .on('message', () => { ${onceStarted} })`;
  const started = once(server, 'connection');
  const ended = started.then(([socket]) => once(socket.resume(), 'close')).finally(() => server.close());
  return { script, started, ended };
}

test('passes input and only the given environment, and returns both outputs and the code', async () => {
  const script =
    'process.stdin.pipe(process.stdout); console.error(process.env.A, process.env.PATH); process.exitCode = 3';
  const result = await node(script, { input: 'é', env: { A: '1' } });
  expect({ ...result, stdout: String(result.stdout) }).toEqual({
    code: 3,
    stdout: 'é',
    stderr: '1 undefined\n',
    truncated: false,
  });
});

test('a program may leave its input unread', async () => {
  expect(await node('', { input: Buffer.alloc(5e6) })).toMatchObject({ code: 0 });
});

test('a missing program is an error', async () => {
  await expect(runProcess('/no/such/program', [], { env: {} })).rejects.toMatchObject({ code: 'ENOENT' });
});

test('endless output is cut at the limit, and output of just that size is whole', async () => {
  const endless = await node("setInterval(() => process.stdout.write('x'.repeat(999)))", { maxBytes: 5000 });
  expect([endless.stdout.length, endless.truncated]).toEqual([5000, true]);
  expect(await node("process.stdout.write('abc')", { maxBytes: 3 })).toMatchObject({ code: 0, truncated: false });
});

test('a reader that throws ends the program', async () => {
  const onData = () => {
    throw new Error('Bad output');
  };
  await expect(node('setInterval(() => console.log(1))', { onData })).rejects.toThrow('Bad output');
});

test('a child that the program leaves running is ended', async () => {
  const { script, ended } = await withGrandchild('process.exit(0)');
  expect(await node(script)).toMatchObject({ code: 0 });
  await ended;
});

test('an abort ends the whole tree and rejects with its reason', async () => {
  const { script, started, ended } = await withGrandchild('');
  const controller = new AbortController();
  const running = node(script, { signal: controller.signal });
  await started;
  controller.abort(new Error('Stop'));
  await expect(running).rejects.toThrow('Stop');
  await ended;
  await expect(node('', { signal: controller.signal })).rejects.toThrow('Stop');
});
