import { reintroducesRevert } from './history/reintroduces-revert.js';
import { swallowedError } from './maintainability/swallowed-error.js';
import type { Probe } from './probe.js';
import { fileSize } from './structure/file-size.js';

export const allProbes: readonly Probe[] = [reintroducesRevert, swallowedError, fileSize];
