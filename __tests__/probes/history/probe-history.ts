import { changeOf } from '../../support/read-change.js';

/** Runs a probe on a repository that has a history; by default, on its last commit. */
export async function probeHistory(probe, testRepo, { target, options, declared } = {} as any) {
  const { repo, change } = await changeOf(testRepo, target);
  const notices = [];
  const context = {
    repo,
    change,
    declared: { ignore: [], boundaries: [], generated: [], ...declared },
    notice: (text) => notices.push(text),
  };
  return { hits: await probe.run(context, { ...probe.options, ...options }), notices };
}
