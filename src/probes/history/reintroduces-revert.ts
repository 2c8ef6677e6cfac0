import type { Hit, Probe } from '../probe.js';
import { confirmReland } from './confirm-reland.js';
import { describeReland } from './describe-reland.js';
import { findSuspects } from './find-suspects.js';
import { isAcknowledged } from './is-acknowledged.js';
import { netLines } from './net-lines.js';
import { standingReverts } from './revert-index.js';

export const reintroducesRevert: Probe = {
  rule: 'history/reintroduces-revert',
  severity: 'blocker',
  summary: 'The change brings back what a revert took out.',
  async run(context) {
    const { repo, change } = context;
    const nets = netLines(change).filter(({ added }) => added.size > 0);
    if (nets.length === 0) return [];
    const reverts = await standingReverts(repo, change.baseTip);
    if (reverts.length === 0) return [];

    const hits: Hit[] = [];
    const reported = new Set<string>();
    for (const suspect of await findSuspects(context, reverts, nets)) {
      const reland = await confirmReland(context, suspect);
      if (reland === null) continue;
      // Work that was reverted more than once is reported with its latest revert.
      const keys = reland.restored.map(({ key }) => key);
      if (keys.filter((key) => reported.has(key)).length > keys.length * 0.8) continue;
      for (const key of keys) reported.add(key);
      hits.push(describeReland(reland, await isAcknowledged(repo, change, reland.revert, reland.originals)));
    }
    return hits;
  },
};
