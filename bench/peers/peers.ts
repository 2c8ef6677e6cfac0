import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { overrides } from '../../src/models/agents/codex.js';
import { type Contender, VERDICT } from '../support/run-contender.js';

export interface Peer {
  registry: 'npm' | 'pypi';
  package: string;
  version: string;
  /** It reviews only what is staged. */
  staged?: boolean;
  /** Untracked files that it needs in the clone. */
  files?: Record<string, string>;
  /** `bin` is the folder of its installed programs, and `diff` is the change. */
  contender(bin: string, diff: string): Contender;
}

const DANGER_SAYS = 'Files that Danger saw:';
/** `danger local` cannot give the diff of a new file. */
const DANGERFILE = `
schedule(async () => {
  const diffs = await Promise.all(danger.git.modified_files.map((file) => danger.git.diffForFile(file)));
  message('${DANGER_SAYS} ' + (diffs.filter(Boolean).length + danger.git.created_files.length));
});
`;

function shippedTokenisers(bin: string): string {
  const lib = join(bin, '..', 'lib');
  return join(lib, readdirSync(lib)[0] ?? '', 'site-packages/litellm/litellm_core_utils/tokenizers');
}

export const PEERS: Record<string, Peer> = {
  'open-code-review': {
    registry: 'npm',
    package: '@alibaba-group/open-code-review',
    version: '1.12.4',
    contender: (bin) => ({
      start: (url) => ({
        command: [join(bin, 'ocr'), ...'review --from main --to pr --format json --audience agent'.split(' ')],
        env: {
          OCR_NO_UPDATE: '1',
          OCR_LLM_URL: `${url}/v1/chat/completions`,
          OCR_LLM_TOKEN: 'x',
          OCR_LLM_MODEL: 'x',
          OCR_USE_ANTHROPIC: 'false',
        },
      }),
      script: () => ({ call: { name: 'task_done', input: { state: 'DONE' } } }),
      hasResult: ({ stdout }) => JSON.parse(stdout).status === 'complete',
    }),
  },

  codex: {
    registry: 'npm',
    package: '@openai/codex',
    version: '0.177.3',
    contender: (bin) => ({
      start: (url) => ({
        command: [
          join(bin, 'codex'),
          ...'exec review --base main --json --ephemeral --model scripted'.split(' '),
          ...overrides(
            'model_provider="scripted"',
            `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`,
            'analytics.enabled=false',
            'feedback.enabled=false',
            'check_for_update_on_startup=false',
            'otel.metrics_exporter="none"',
            'features.api_key_model_discovery=false',
            'features.plugins=false',
            'features.apps=false',
            'features.daemon_auto_start=false',
            'features.unbounded_connection_retries=false',
          ),
        ],
      }),
      // Its prompt holds no diff: the model has to ask for one.
      script: (body) =>
        body.includes('"function_call_output"')
          ? {
              text: JSON.stringify({
                findings: [],
                overall_correctness: 'patch is correct',
                overall_explanation: VERDICT,
                overall_confidence_score: 1,
              }),
            }
          : { call: { name: 'exec_command', input: { cmd: 'git --no-pager diff main...pr', login: false } } },
      hasResult: ({ stdout }) => stdout.includes('"turn.completed"') && stdout.includes(VERDICT),
    }),
  },

  'code-review-gpt': {
    registry: 'npm',
    package: 'code-review-gpt',
    version: '0.6.0',
    staged: true,
    contender: (bin) => ({
      start: (url) => ({
        // Outside CI, it prints its report only with --debug.
        command: [join(bin, 'code-review-gpt'), 'review', '--debug'],
        env: { OPENAI_API_KEY: 'x', OPENAI_BASE_URL: `${url}/v1` },
      }),
      script: () => ({
        text: JSON.stringify({
          fileName: 'all',
          riskScore: 3,
          review: [{ targetCodeBlock: '', suggestedChanges: '', reasoning: VERDICT }],
          confidence: 5,
        }),
      }),
      hasResult: ({ stdout }) => stdout.split('Markdown report:')[1]?.includes(VERDICT) === true,
    }),
  },

  fallow: {
    registry: 'npm',
    package: 'fallow',
    version: '3.3.0',
    contender: (bin) => ({
      start: () => ({
        command: [join(bin, 'fallow'), ...'audit --base main --format json --no-cache'.split(' ')],
        env: { FALLOW_TELEMETRY_DISABLED: '1', FALLOW_UPDATE_CHECK: 'off' },
      }),
      codes: [0, 1],
      hasResult({ stdout }) {
        const report = JSON.parse(stdout);
        return ['pass', 'warn', 'fail'].includes(report.verdict) && report.changed_files_count > 0;
      },
    }),
  },

  danger: {
    registry: 'npm',
    package: 'danger',
    version: '14.0.7',
    files: { 'bench.dangerfile.js': DANGERFILE },
    contender: (bin) => ({
      start: () => ({
        command: [join(bin, 'danger'), ...'local --base main --dangerfile bench.dangerfile.js'.split(' ')],
      }),
      hasResult: ({ stdout }) => new RegExp(`${DANGER_SAYS} [1-9]`).test(stdout),
    }),
  },

  'pr-agent': {
    registry: 'pypi',
    package: 'pr-agent',
    version: '0.49.0',
    contender: (bin, diff) => ({
      start: (url) => ({
        command: [join(bin, 'python'), '-m', 'pr_agent.cli', '--stdin', 'review'],
        env: {
          OPENAI__API_BASE: `${url}/v1`,
          OPENAI__KEY: 'x',
          // It would otherwise download a price list and a tokeniser. LiteLLM ships both.
          LITELLM_LOCAL_MODEL_COST_MAP: 'True',
          TIKTOKEN_CACHE_DIR: shippedTokenisers(bin),
        },
        input: diff,
      }),
      script: () => ({
        text: `review:\n  relevant_tests: "Yes"\n  key_issues_to_review: []\n  security_concerns: ${VERDICT}\n`,
      }),
      hasResult: ({ stdout }) => stdout.includes(VERDICT),
    }),
  },
};
