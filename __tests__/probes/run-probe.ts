import { allProbes } from '../../src/probes/all-probes.js';
import { changeOf } from '../support/read-change.js';
import { createRepo } from '../support/repo.js';

/** Runs a probe on a commit that writes `after` over `before`. */
export async function runProbe(probe, before, after, options = {}, context: any = {}) {
  const testRepo = createRepo({ 'README.md': '# Test\n', ...before });
  testRepo.commit('Change', after);
  const { repo, change } = await changeOf(testRepo);
  const notices = [];
  const declared = { ignore: [], boundaries: [], generated: [], ...context.declared };
  const hits = await probe.run(
    {
      change,
      repo,
      severity: probe.severity,
      isSeverityNamed: 'severity' in context,
      defaultSeverityOf: (rule) => allProbes.find((each) => each.rule === rule)?.severity,
      hasNumber: async () => null,
      ...context,
      declared,
      notice: (text) => notices.push(text),
    },
    { ...probe.options, ...options },
  );
  return { hits, notices };
}
