// Import this before the product. It notes each line that has asked GitHub for something and met a fault.
import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { jest } from '@jest/globals';
import { connect } from '../../src/github/connect.js';

const SRC = fileURLToPath(new URL('../../src/', import.meta.url));
const REQUESTS = ['rest', 'graphql', 'request'];
/** The files and functions that only drive and `doctor` use. */
const DRIVE = /^github\/(?:issues|draft-pulls|app-token)\.ts| (?:listOwnBranchPulls|mayPush)$/;
/** Those that only the outside actions use. */
const OUTSIDE = /^github\/(?:workflow-runs|commit-checks)\.ts|issues\.ts (?:readIssue|listIssueComments|changeLabels)$/;
const partOf = (site) => (OUTSIDE.test(site) ? 'outside' : DRIVE.test(site) ? 'drive' : 'gate');
/** `learn` only reads, and prints nothing if a call fails. */
const LEARN = / listRecentPulls$/;
const faulted = new Set();
const siteOf = (error) => /\/src\/([^:]+:\d+)/.exec(error?.stack.split('\n')[2])?.[1];

// Jest's own limit is 100, and it maps every frame of every failed request to its source.
Error.stackTraceLimit = 5;

const watching = (send) => async (api, attempt) => {
  let asked;
  const get = (target, key) => {
    if (REQUESTS.includes(key)) asked = new Error();
    return target[key];
  };
  try {
    return await send(new Proxy(api, { get }), attempt);
  } catch (error) {
    if (error.name === 'HttpError' && error.status >= 429) faulted.add(siteOf(asked));
    throw error;
  }
};

const watched = (github) => ({
  ...github,
  call: (purpose, send) => github.call(purpose, watching(send)),
  withSignal: (signal) => watched(github.withSignal(signal)),
});

jest.unstable_mockModule('../../src/github/connect.js', () => ({
  connect: async (connection) => watched(await connect(connection)),
}));

/** The lines that call GitHub, and that no fault in this test file has reached. `part` is `outside`, `drive` or `gate`. */
export function unreachedCalls(part) {
  const request = new RegExp(String.raw`\bapi\.(?:${REQUESTS.join('|')})\b`);
  const sites = (readdirSync(SRC, { recursive: true }) as string[])
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => {
      const lines = readFileSync(SRC + path, 'utf8').split('\n');
      const functionAt = (i) =>
        /function (\w+)/.exec(lines.slice(0, i).findLast((line) => /^\w.*function /.test(line)))?.[1];
      const isWanted = (line, i) =>
        request.test(line) && !LEARN.test(`${path} ${functionAt(i)}`) && partOf(`${path} ${functionAt(i)}`) === part;
      return lines.flatMap((line, i) => (isWanted(line, i) ? `${path}:${i + 1}` : []));
    });
  if (sites.length === 0) throw new Error('No line that calls GitHub was found. Mend the pattern that finds them.');
  return sites.filter((site) => !faulted.has(site));
}
