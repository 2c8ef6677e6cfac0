import { changeOf } from '../support/read-change.js';
import { createRepo } from '../support/repo.js';

/** Runs a probe on a commit that writes `after` over `before`. */
export async function runProbe(probe, before, after, options = {}) {
  const testRepo = createRepo({ 'README.md': '# Test\n', ...before });
  testRepo.commit('Change', after);
  const { repo, change } = await changeOf(testRepo);
  const notices = [];
  const hits = await probe.run(
    { change, repo, notice: (text) => notices.push(text) },
    { ...probe.options, ...options },
  );
  return { hits, notices };
}
