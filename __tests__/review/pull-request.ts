import { decodeMemory, encodeMemory } from '../../src/review/memory/encode-memory.js';
import { createRepo, linesOf } from '../support/repo.js';
import { UPHELD, answer, blocker, isChallenge, modelServer, reviewWith } from '../support/review.js';

export const pay = (middle) => ({ 'pay.js': `charge(card);\n${linesOf(10)}${middle}\nrefund(order);\n` });
export const twice = blocker({ title: 'Sends twice', path: 'pay.js', quote: 'sendTwice(order);' });
export const concern = (quote) => ({ severity: 'concern', title: `About ${quote}`, path: 'pay.js', quote });
export const accounting = (...earlier) => ({ text: JSON.stringify({ summary: '', findings: [], earlier }) });

/** A pull request whose first round found `first`. Each round runs in a fresh clone, as on Actions. */
export async function pullRequest(first: any = answer(twice), { base, files }: any = {}) {
  const repo = createRepo(base).branch('work');
  repo.commit('Pay', { ...pay('sendTwice(order);'), ...files });
  const earlier = new Map();
  const dismissals = [];
  const keep = (lens, memory) => earlier.set(lens, decodeMemory(encodeMemory(memory, 20_000)));
  let reply;
  const server = await modelServer((request) =>
    isChallenge(request) ? UPHELD : typeof reply === 'function' ? reply(request) : reply,
  );
  const round = (next, { clone = repo.clone(), ...request }: any = {}) => {
    reply = next;
    const target = { kind: 'local', base: 'origin/main', head: 'HEAD' };
    return reviewWith(clone, null, {
      server,
      target,
      memory: { earlier: new Map(earlier), dismissals, keep },
      ...request,
    });
  };
  const { lens, challenges } = await round(first);
  return { repo, round, dismissals, challenges, id: lens.findings[0]?.id };
}
