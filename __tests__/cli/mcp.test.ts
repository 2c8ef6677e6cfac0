import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CALLS_AT_ONCE, createServer } from '../../src/cli/mcp/create-server.js';
import { callCli } from '../support/in-process.js';
import { TestRepo, createRepo } from '../support/repo.js';
import { CACHED, revertedCache } from '../support/reverted-cache.js';
import { answer, modelServer } from '../support/review.js';
import { bundleDir } from '../support/run-bundle.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { sampledTest, slowTest } from '../support/tiers.js';

const { repo, revert } = revertedCache();
repo.write({ 'load.js': CACHED });
const lenses = ['history'];
const clients = [];

afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

async function connectTo(transport, options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  clients.push(client);
  await client.connect(transport);
  const call = async (name, input = {}, how = {}) => {
    const { content, structuredContent, isError = false }: any = await client.callTool({ name, arguments: input }, how);
    return { text: content[0].text, data: structuredContent, isError };
  };
  return { client, call };
}

async function serve(flags = {}, { cwd = repo.dir, env = {} } = {}) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createServer(flags, { cwd, startDir: cwd, env: cleanEnv(env) }).connect(theirs);
  return connectTo(ours);
}

/** A model that never answers. `asked` resolves once it has had that many requests. */
async function stalledModel(count = 1) {
  let reached;
  const asked = new Promise((resolve) => (reached = resolve));
  const server = await modelServer(() => {
    if (server.requests.length === count) reached();
    return { delay: Infinity };
  });
  return { env: server.env.anthropic, asked };
}

sampledTest.each([
  ['its default protocol', {}],
  ['the newest protocol', { versionNegotiation: { mode: { pin: '2026-07-28' } } }],
])("the bundle serves both tools at once to the SDK's client, in %s", async (_name, options) => {
  const args = [join(bundleDir(), 'cli.js'), 'mcp'];
  const { client, call } = await connectTo(
    new StdioClientTransport({ command: process.execPath, args, cwd: tempDir(), env: cleanEnv() }),
    options,
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['review', 'history']);
  const progress = [];
  const [review, history] = await Promise.all([
    call('review', { cwd: repo.dir, lenses }, { onprogress: (event) => progress.push(event) }),
    call('history', { cwd: repo.dir, path: 'load.js', start: 21, end: 28 }),
  ]);
  expect(review).toMatchObject({ isError: false, data: { version: 1, verdict: 'failed' } });
  expect(review.text).toMatch(/FAILED[^]*Mend each blocker[^]*load\.js:\d+[^]*Stale rows were served/);
  expect(review.text.split('\n')[0]).toBe(review.data.line);
  expect(progress[0]).toMatchObject({ progress: 1, message: 'Reading the change' });
  expect(history.data.summary).toContain(`Your uncommitted edits bring back what ${revert.slice(0, 8)} reverted`);
  expect(history.text).toMatch(/Reason: Stale rows were served[^]*- +memoryCache\.set/);
});

slowTest('a client that goes away ends the server and its review, and only the protocol was printed', async () => {
  const { env, asked } = await stalledModel();
  const child = spawn(process.execPath, [join(bundleDir(), 'cli.js'), 'mcp'], { cwd: repo.dir, env: cleanEnv(env) });
  let stdout = '';
  child.stdout.on('data', (text) => (stdout += text));
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
  });
  child.stdin.write('not JSON\n');
  send({ id: 2, method: 'tools/call', params: { name: 'review', arguments: { lenses: ['structure'] } } });
  await asked;
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(JSON.parse(stdout)).toMatchObject({ id: 1, result: { serverInfo: { name: 'review-swarm' } } });
});

slowTest('stalled reviews hold up no history, and give up their places when they are cancelled', async () => {
  const { env, asked } = await stalledModel(CALLS_AT_ONCE);
  const { call } = await serve({}, { env });
  const cancel = new AbortController();
  const stalled = Promise.allSettled(
    Array.from({ length: CALLS_AT_ONCE + 1 }, () =>
      call('review', { lenses: ['structure'] }, { signal: cancel.signal }),
    ),
  );
  await asked;
  const waiting = call('review', { lenses, models: ['none'], message: 'Re-land the cache' });
  expect((await call('history', { path: 'load.js', start: 1 })).isError).toBe(false);
  cancel.abort();
  expect(new Set((await stalled).map(({ status }) => status))).toEqual(new Set(['rejected']));
  expect((await waiting).data.verdict).toBe('passed');
});

test.each([
  ['review', { base: 'mian' }, 'Did you mean "main"?'],
  ['review', { cwd: 'nowhere' }, 'Give `cwd` the path'],
  ['review', { lens: 'history' }, 'Unrecognized key'],
  ['history', { path: 'load.js', start: 0 }, 'start'],
  ['history', { path: 'load.js', start: 900 }, 'no line 900'],
])('%s with %j is a tool error', async (name, input, message) => {
  expect(await (await serve()).call(name, input)).toMatchObject({
    isError: true,
    text: expect.stringContaining(message),
  });
});

describe('what a call may do', () => {
  function program() {
    const folder = new TestRepo(tempDir());
    const ran = join(folder.dir, 'ran');
    folder.write({ model: { executable: `#!/bin/sh\ncat > '${ran}'\necho '${answer().text}'\n` } });
    return { path: join(folder.dir, 'model'), hasRun: () => existsSync(ran) };
  }

  test('it starts no program, sets no variable and reads no file outside the repository', async () => {
    const { path, hasRun } = program();
    const outside = join(new TestRepo(tempDir()).write({ 'a.yaml': 'lenses: [history]' }).dir, 'a.yaml');
    const linking = createRepo({
      'link.yaml': { link: outside },
      'own.yaml': `models: { history: 'command:${path}' }`,
    });
    const { call } = await serve({ allowEnv: ['ANTHROPIC_BASE_URL'] });
    for (const [input, message] of [
      [{ models: [`command:${path}`] }, '--allow-programs'],
      [{ models: ['none', ` history = command :${path}`] }, '--allow-programs'],
      [{ models: [`challenge=command:${path}`] }, '--allow-programs'],
      [{ prove: true }, '--allow-prove'],
      [{ env: { GIT_SSH_COMMAND: path } }, '--allow-env GIT_SSH_COMMAND'],
      [{ config: outside }, 'YAML file inside'],
      [{ cwd: linking.dir, config: 'link.yaml' }, 'YAML file inside'],
      [{ cwd: linking.dir, config: 'own.yaml' }, 'A config cannot choose'],
    ]) {
      expect(await call('review', input)).toMatchObject({
        isError: true,
        text: expect.stringContaining(message as string),
      });
    }
    expect(hasRun()).toBe(false);
  });

  test('it cannot work in a git folder that came as the files of a checkout', async () => {
    const { path, hasRun } = program();
    const outer = createRepo();
    const inner = new TestRepo(join(outer.dir, 'vendor'));
    outer.git('clone', '--quiet', '--bare', repo.dir, inner.dir);
    outer.write({
      'vendor/config': `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n[filter "x"]\nclean = ${path}\n`,
      'vendor/.gitattributes': '* filter=x\n',
    });
    const { call } = await serve({}, { cwd: outer.dir });
    expect((await call('review', { cwd: 'vendor' })).text).toContain('its settings can name programs');
    expect((await call('history', { cwd: 'vendor/refs', path: 'load.js' })).text).toContain('--allow-programs');
    expect(hasRun()).toBe(false);
  });

  test.each([
    ['--allow-programs', (spec) => [{ allowPrograms: true }, [spec]]],
    ['--model', (spec) => [{ model: [spec] }, undefined]],
  ])('%s lets a program review', async (_flag, choose) => {
    const { path, hasRun } = program();
    const [flags, models] = choose(`command:${path}`);
    const { data } = await (await serve(flags)).call('review', { lenses: ['structure'], models, cache: false });
    expect([data.verdict, hasRun()]).toEqual(['passed', true]);
  });

  test('--allow-env lets it set those variables, and the tool is then not read-only', async () => {
    const { env, requests } = await modelServer(() => answer());
    const { client, call } = await serve({ allowEnv: Object.keys(env.anthropic) });
    await call('review', { lenses: ['structure'], env: env.anthropic });
    expect(requests).toHaveLength(1);
    expect((await client.listTools()).tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([false, true]);
  });

  test('a mistyped --model stops the server from starting', async () => {
    expect(await callCli(['mcp', '--model', 'antropic'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('Did you mean'),
    });
  });
});
