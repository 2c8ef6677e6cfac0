import { type Usage, addUsage, noUsage } from '../../../models/index.js';
import type { ProgramMeter } from '../meter.js';

/** What an event of an agent CLI says about one request to its model. */
export interface ReportedRequest {
  /** A later report with the same id replaces an earlier one. */
  id: unknown;
  usage: Usage;
  /** The model called a tool, so another request follows. */
  goesOn: boolean;
}

/** Counts a CLI's requests as it reports them, so that they count even if it is killed, and it can be stopped in time. */
export function followUsage(meter: ProgramMeter): (request: ReportedRequest | null | undefined) => void {
  const requests = new Map<unknown, Usage>();
  return (request) => {
    if (!request) return;
    requests.set(request.id, request.usage);
    meter.count([...requests.values()].reduce(addUsage, noUsage()));
    if (request.goesOn) meter.stopIfSpent();
  };
}
