import type { RunStatus } from '../../report/index.js';

export const RUN_EXIT_CODES: Record<RunStatus, number> = {
  completed: 0,
  failed: 1,
  running: 2,
  parked: 75,
  interrupted: 130,
};
