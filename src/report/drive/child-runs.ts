import type { ChildReport } from './run-report.js';

/** What became of a child run, on one line that its pull request's address may follow. It holds untrusted text. */
export function childOutcome({ run, title, status, ref, branch, url }: ChildReport): string {
  const nothing = status === 'completed' && ref === null && 'nothing to deliver';
  const isEarlier = branch !== null && branch !== `drive/${run}`;
  const facts = [`${title}: ${status}`, `run ${run}`, nothing, isEarlier && 'delivered by an earlier run'];
  return [...facts, url === null && (branch ?? ref)].filter(Boolean).join(' · ');
}

export function describeChild(child: ChildReport): string {
  return [childOutcome(child), child.url].filter(Boolean).join(' · ');
}
