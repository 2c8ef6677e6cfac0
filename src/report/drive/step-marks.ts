import type { Ink } from '../terminal/paint.js';
import type { RunStatus, StepStatus } from './run-report.js';

export const statusMarks: Record<StepStatus | RunStatus, { glyph: string; ink: Ink }> = {
  pending: { glyph: '·', ink: 'dim' },
  running: { glyph: '▸', ink: 'cyan' },
  completed: { glyph: '✓', ink: 'green' },
  failed: { glyph: '✗', ink: 'red' },
  skipped: { glyph: '-', ink: 'dim' },
  parked: { glyph: '?', ink: 'yellow' },
  interrupted: { glyph: '!', ink: 'yellow' },
};
