import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleDir, run } from './run-bundle.js';

// Unreferenced timers count too, so every timer is noted as it is made.
const program = (call) => `
import { createHook } from 'node:async_hooks';
import { getEventListeners } from 'node:events';
const { drive, review } = await import(process.argv[1]);
const timers = [];
createHook({ init: (_id, type, _by, timer) => type === 'Timeout' && timers.push(timer) }).enable();
const { signal } = new AbortController();
const listeners = () => process.eventNames().map((name) => [String(name), process.listenerCount(name)]);
const state = () => JSON.stringify([process.cwd(), process.env, process.exitCode, listeners(), getEventListeners(signal, 'abort').length]);
const before = state();
const value = await ${call};
await new Promise(setImmediate);
const outcome = { value, isSame: state() === before, timersLeft: timers.filter((timer) => !timer._destroyed).length };
console.log(JSON.stringify(outcome));
`;

/** Awaits `call` in a process of its own, which has imported the bundle. It throws if the library printed anything. */
export async function callLibrary(call, options) {
  const args = ['--input-type=module', '--eval', program(call), pathToFileURL(join(bundleDir(), 'index.js')).href];
  const { code, stdout, stderr } = await run(process.execPath, args, options);
  return { code, stderr, ...JSON.parse(stdout || '{}') };
}
