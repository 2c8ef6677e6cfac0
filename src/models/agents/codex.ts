import type { AgentCli } from './agent-cli.js';
import { ofType, sumAt, textAt } from './events.js';

/** Settings of `config.toml`, as arguments. Unlike `--disable`, these are ignored by a version that lacks them. */
export function overrides(...settings: string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

const QUIET = overrides(
  'analytics.enabled=false',
  'feedback.enabled=false',
  'check_for_update_on_startup=false',
  'otel.metrics_exporter="none"',
  'features.api_key_model_discovery=false',
  // Each of these fetches a catalogue.
  'features.plugins=false',
  'features.apps=false',
  // A daemon would outlive the run.
  'features.daemon_auto_start=false',
  // With no network, it would try until the deadline and never say why.
  'features.unbounded_connection_retries=false',
);

export const codex: AgentCli = {
  program: 'codex',
  npmPackage: '@openai/codex',
  login: 'Run `codex login`, or set CODEX_API_KEY.',
  family: () => 'openai',
  variables: () => /^(CODEX_(HOME|API_KEY|CA_CERTIFICATE)|OPENAI_(API_KEY|ORGANIZATION|PROJECT))$/,
  quiet: {},
  args: (model) => [
    'exec',
    '--json',
    '--ephemeral',
    '--skip-git-repo-check',
    ...QUIET,
    ...(model ? [`--model=${model}`] : []),
  ],
  inherits: [],

  read(events) {
    const turns = ofType(events, 'turn.completed');
    const message = ofType(events, 'item.completed').findLast(
      (event) => textAt(event, 'item.type') === 'agent_message',
    );
    const failure = ofType(events, 'turn.failed').at(-1);
    // It reports each of its retries as an error too.
    const lastError = turns.length === 0 ? textAt(ofType(events, 'error').at(-1), 'message') : '';
    const usage = {
      requests: turns.length,
      inputTokens: sumAt(turns, 'usage.input_tokens'),
      cachedTokens: sumAt(turns, 'usage.cached_input_tokens'),
      outputTokens: sumAt(turns, 'usage.output_tokens'),
    };
    return {
      text: textAt(message, 'item.text'),
      usage: turns.length > 0 ? usage : null,
      error: textAt(failure, 'error.message') || lastError || null,
      finished: turns.length > 0 && failure === undefined,
    };
  },
};
