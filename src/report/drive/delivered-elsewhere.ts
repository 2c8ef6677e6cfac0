import type { RunReport } from './run-report.js';

export const DELIVERED_ELSEWHERE = 'Nothing was pushed. Another run has delivered this:';

/** Whether the report's delivery is another run's branch or pull request for the same work. */
export function isDeliveredElsewhere({ run, delivery }: RunReport): boolean {
  return delivery !== null && delivery.branch !== null && delivery.branch !== `drive/${run}`;
}
