// Providers, their protocols, and the tool loop.
export { type Agent, type AgentCli, openAgent } from './agents/agent-cli.js';
export { claude } from './agents/claude.js';
export { codex, overrides } from './agents/codex.js';
export { at, parseEvents, textAt } from './agents/events.js';
export { isAgentFile } from './agents/is-agent-file.js';
export { opencode } from './agents/opencode.js';
export { readAgent } from './agents/run-agent.js';
export {
  type Assignment,
  CHALLENGE,
  type OpenModel,
  assignModels,
  chooseChallenger,
  namedModels,
  openModels,
} from './assign-models.js';
export { BYTES_PER_TOKEN, Budget, BudgetSpent, CACHED_SHARE, chargeFor, estimateTokens } from './budget.js';
export { extractJson, splitReply } from './extract-json.js';
export {
  KEYED_SPEC_FORMS,
  MODEL_SPEC_FORMS,
  type ModelSpec,
  allowedInRepository,
  lacksCredentials,
  modelName,
  parseModelSpec,
  providerIn,
  requireSettings,
} from './model-spec.js';
export {
  BadToolInput,
  ContextOverflow,
  type Conversation,
  EFFORTS,
  type Effort,
  type Model,
  ModelError,
  ModelRefusal,
  ModelUnavailable,
  type Prompt,
  type Tool,
  type Usage,
  addUsage,
  noUsage,
} from './model.js';
export { proxyFor } from './protocols/client-options.js';
export {
  API_KEYS,
  API_KEY_NAMES,
  CLOUDS,
  KEYED_PROVIDERS,
  PROVIDERS,
  credentialVariables,
} from './providers/all-providers.js';
export { type Cloud, paragraphs } from './providers/provider.js';
export { type Judgement, runToolLoop } from './run-tool-loop.js';
export { Share } from './share.js';
export { answerSchema, described, optionalLine, optionalText, toolInput } from './tool-input.js';
export { asOutsideFault, waitingForOutages } from './wait-for-model.js';
