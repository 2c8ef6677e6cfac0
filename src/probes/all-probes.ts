import type { Probe } from './probe.js';

export const allProbes: readonly Probe[] = [];
