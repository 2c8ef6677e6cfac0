import type { CommonStep } from './workflow.js';

export interface DeliverStep extends CommonStep {
  type: 'deliver';
}
