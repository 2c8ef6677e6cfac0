import { createHash } from 'node:crypto';
import type { Settings } from '../config/index.js';
import type { Basis } from './report.js';

/** The settings count by their content, so a base branch may move on while the lenses run. */
export function basisOf({ config, lenses, fromBase }: Settings, pull: { title: string; description: string }): Basis {
  return {
    settings: fromBase ? digest([{ ...config, rules: [...config.rules] }, [...lenses]]) : null,
    description: pull.title + pull.description === '' ? null : digest([pull.title, pull.description]),
  };
}

function digest(value: unknown): string {
  // Git can check the shipped lenses out with either line ending.
  const json = JSON.stringify(value).replaceAll('\\r\\n', '\\n');
  return createHash('sha256').update(json).digest('hex').slice(0, 16);
}
