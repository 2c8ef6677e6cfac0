import { type Contender, VERDICT } from './run-contender.js';

export const API_PROVIDERS = ['anthropic', 'openai', 'compatible'];
export const THREE_LENSES = ['maintainability', 'history', 'structure'];

interface Options {
  /** An API provider, or `none` for probes only. */
  provider: string;
  lenses?: string[];
  cold?: boolean;
}

interface LensReport {
  error: string | null;
  summary: string;
}

/** A review by the built command line that never uses a stored result. */
export function reviewSwarm(cli: string[], { provider, lenses = THREE_LENSES, cold = true }: Options): Contender {
  const asks = provider !== 'none';
  const model = provider === 'compatible' ? 'compatible:scripted' : provider;
  const flags = ['--base', 'main', '--head', 'pr', '--lens', lenses.join(), '--model', model, '--format', 'json'];
  return {
    cold,
    // A review that fails its change is still a whole review.
    codes: [0, 1],
    start: (url) => ({
      command: [...cli, 'lens', ...flags, '--no-cache'],
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'x', OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'x' },
    }),
    script: asks ? () => ({ text: JSON.stringify({ summary: VERDICT, findings: [] }) }) : undefined,
    hasResult({ stdout }) {
      const reports: LensReport[] = JSON.parse(stdout).lenses;
      for (const { error } of reports) if (error !== null) throw new Error(error);
      return reports.filter(({ summary }) => !asks || summary.includes(VERDICT)).length === lenses.length;
    },
  };
}
