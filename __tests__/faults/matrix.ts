// Which faults are tried. The calls are those that a clean run makes, so a new one is covered by itself.
//
// Every call meets every kind of fault once. A fault that lasts takes a run for each call, so a call gets only one,
// chosen by the seed, unless REVIEW_SWARM_FAULTS=all.
import { expect } from '@jest/globals';
import fc from 'fast-check';
import { SEED } from '../support/seeded.js';

const ALL = process.env.REVIEW_SWARM_FAULTS === 'all';
export const TIME_LIMIT = ALL ? 7_200_000 : 600_000;

/** What becomes of a model's answer. For GitHub, these names are in support/github-server/faults.ts. */
export const MODEL_FAULTS = {
  reset: () => ({ reset: true }),
  'lost-reply': (answer) => ({ ...answer, stop: 'reset' }),
  '429': () => ({ status: 429, headers: { 'retry-after': '9' } }),
  '5xx': () => ({ status: 503 }),
  '5xx-after-work': (answer) => ({ ...answer, stop: 'error' }),
  'cut-body': ({ text = '' }) => ({ text: text.slice(0, text.length / 2), stop: 'reset' }),
  'cut-unframed': (answer) => ({ ...answer, stop: true }),
};
const KINDS = Object.keys(MODEL_FAULTS);
/** How often the product sends one request before it gives up. */
const ATTEMPTS = { github: 4, model: 3 };

const isLike = (call, fault) => call.name === fault.name && call.nth >= fault.nth;

/** For each way in which a fault lasts, whether it hits this call, after `hits` others. */
const LASTS = {
  /** The first attempt of every call. */
  once: (call) => call.nth % 2 === 1,
  /** All attempts of one call. What follows works, so nothing hides a failure that was swallowed. */
  spell: (call, fault, hits) => isLike(call, fault) && hits < ATTEMPTS[call.server],
  always: isLike,
  outage: (call, fault, hits) => call.server === fault.server && (hits > 0 || isLike(call, fault)),
};

/** Counts calls by name, because calls that are made together arrive in any order. */
export class Injector {
  calls = [];
  hit = [];

  constructor(readonly fault = null) {}

  /** The kind of fault that this call gets, if any. */
  see(server, name) {
    const { fault, calls, hit } = this;
    const call = { server, name, nth: calls.filter((each) => each.name === name).length + 1 };
    calls.push(call);
    if (!fault || !LASTS[fault.lasts](call, fault, hit.length)) return undefined;
    hit.push(call);
    return fault.kind;
  }
}

/** Ids differ from run to run, so a comment goes by its marker and a GraphQL request by what it asks for. */
export function nameOf({ method, path, body }) {
  const about = /^<!-- (?:swarm-lens: )?([\w-]+)/.exec(body?.body)?.[1] ?? /{\s*(\w+)/.exec(body?.query)?.[1] ?? '';
  return `${method} ${path.replace(/(comments|runs)\/\d+$/, '$1/ID')} ${about}`.trim();
}

function lastingFaults(calls, pinned) {
  const sorted = calls.toSorted((a, b) => a.name.localeCompare(b.name) || a.nth - b.nth);
  const dice = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: sorted.length });
  return sorted.flatMap((call, i) => {
    const faults = [
      ...KINDS.flatMap((kind) => ['spell', 'always'].map((lasts) => ({ ...call, kind, lasts }))),
      { ...call, kind: '5xx', lasts: 'outage' },
    ];
    if (ALL) return faults;
    const chosen = faults.filter(({ name, nth, kind, lasts }) => pinned?.test(`${name} ${nth} ${kind} ${lasts}`));
    return chosen.length > 0 ? chosen : faults[dice[i] % faults.length];
  });
}

function expectToHaveHit({ hit, fault }, calls) {
  const wasHit = ({ name, nth }) => hit.filter((call) => call.name === name).length >= nth;
  expect(fault.lasts === 'once' ? calls.filter((call) => !wasHit(call)) : []).toEqual([]);
  expect(hit).not.toEqual([]);
}

/**
 * Has `check` run with each fault, and reports all that fail, since they tend to share a cause. By default only calls
 * that `lasting` matches get a lasting fault, to save repeating another test's; `pinned` chooses it under any seed.
 */
export async function expectEachFault(calls, check, { lasting = /./, pinned }: any = {}) {
  const chosen = calls.filter(({ server, name }) => ALL || lasting.test(`${server} ${name}`));
  expect(chosen).not.toEqual([]);
  const faults = [...KINDS.map((kind) => ({ kind, lasts: 'once' })), ...lastingFaults(chosen, pinned)];
  const failures = [];
  let hits = 0;
  for (const fault of faults) {
    const injector = new Injector(fault);
    try {
      await check(injector, fault);
      expectToHaveHit(injector, calls);
    } catch (error) {
      failures.push(`${JSON.stringify(fault)}${failures.length < 3 ? `\n${error.stack}` : ''}`);
    }
    hits += injector.hit.length;
  }
  if (process.env.REVIEW_SWARM_FAULTS) {
    const models = calls.filter(({ server }) => server === 'model').length;
    const counts = `${models} model calls, ${calls.length - models} GitHub calls, ${faults.length} runs, ${hits} faults`;
    process.stderr.write(`${expect.getState().currentTestName}: ${counts}\n`);
  }
  if (failures.length > 0) throw new Error(`${failures.length} of ${faults.length} runs:\n${failures.join('\n')}`);
}

/** Returns a function that puts back what the loopback GitHub holds now. */
export function savePosts(github) {
  const { issues, comments, reviews, reviewComments, statuses, runs } = github;
  const saved = JSON.stringify({
    issues: [...issues],
    comments,
    reviews,
    reviewComments,
    statuses,
    runs,
    requests: [],
  });
  return () => {
    const posts = JSON.parse(saved);
    Object.assign(github, posts, { issues: new Map(posts.issues) });
  };
}
