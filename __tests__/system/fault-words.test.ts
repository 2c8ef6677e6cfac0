import { expect, test } from '@jest/globals';
import { registryFaultIn } from '../../src/system/fault-words.js';

test.each([
  'npm error 503 Service Unavailable - GET https://registry.test/ms',
  'npm error request to https://registry.test/ms failed, reason: getaddrinfo EAI_AGAIN registry.test',
  "WARNING: Retrying after connection broken by 'NewConnectionError('[Errno 111] Connection refused')': /simple/six/",
  'main.go:4:2: example.com/x@v1.0.0: Get "https://proxy.test/x": dial tcp 127.0.0.1:443: i/o timeout',
  'failed to get successful HTTP response from `https://index.test/config.json` (127.0.0.1), got 502',
  "fatal: unable to access 'https://git.test/x/': The requested URL returned error: 500",
])('a server is at fault in: %s', (line) => {
  expect(registryFaultIn(`Installing\n${line}\nSee the log.`)).toBe(line);
});

test.each([
  'npm error 404 Not Found - GET https://registry.test/ms',
  'npm error `npm ci` can only install packages when your package.json and package-lock.json are in sync',
  'npm error network request to https://regstry.test/ms failed, reason: getaddrinfo ENOTFOUND regstry.test',
  'ERROR: No matching distribution found for six==503',
  "src/net.ts(12,3): error TS2304: Cannot find name 'ECONNRESET'.",
  'error[E0308]: mismatched types\n12 |     Err("connection refused")',
  'added 503 packages in 429ms',
])('no server is at fault in: %s', (output) => {
  expect(registryFaultIn(output)).toBeNull();
});
