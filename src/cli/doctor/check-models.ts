import {
  API_KEYS,
  API_KEY_NAMES,
  type ModelSpec,
  PROVIDERS,
  assignModels,
  credentialVariables,
  modelName,
  namedModels,
  providerIn,
  requireSettings,
} from '../../models/index.js';
import { type Environment, UserError } from '../../system/index.js';
import type { GateWorkflow } from '../init/gate-workflows.js';
import { Caveat, type Setup, given } from './setup.js';

interface ModelCheck {
  name: string;
  summary?: string;
  doubt?: string;
  problem?: string;
}

/** Says what each model of the config lacks on this machine. */
export async function checkModels({ settings, env }: Setup): Promise<string> {
  const read = await given(settings());
  const { lenses, models: configured } = read.config;
  const choices = { lenses, flags: [], knownLenses: [...read.lenses.keys()], configured };
  const checks = await Promise.all(namedModels(choices).map((spec) => checkModel(spec, env)));
  const doubts = checks.flatMap(({ doubt }) => doubt ?? []);
  const problems = checks.flatMap(({ problem }) => problem ?? []);
  if (problems.length > 0) throw new UserError([...problems, ...doubts].join('\n'));

  const { byLens, notices } = assignModels({ ...choices, env, requireModel: false });
  if (notices.length > 0) {
    const which = checks.length > 0 ? ' for the lenses that the config gives no model' : '';
    doubts.push(`No key is set here, so only the probes run${which}. Set ${API_KEY_NAMES}.`);
  }
  if (doubts.length > 0) throw new Caveat(doubts.join('\n'));
  const names = new Set([...byLens.values()].map((spec) => (spec ? modelName(spec) : 'none')));
  const details = checks.flatMap(({ name, summary }) => (summary ? `${name} runs ${summary}` : []));
  return [`${[...names].join(', ')} (no request was sent)`, ...details].join('\n');
}

async function checkModel(spec: ModelSpec, env: Environment): Promise<ModelCheck> {
  const name = modelName(spec);
  try {
    requireSettings(spec, env);
    return { name, ...(await PROVIDERS.get(spec.provider)?.cloud?.check(name, env)) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name, problem: error.message };
  }
}

/** The providers that a workflow names and gives no credentials, each with its cure. `text` is the whole file. */
export function missingCredentials({ path, models }: GateWorkflow, text: string): string[] {
  const code = text.replace(/(^|\s)#.*/g, '');
  const has = (word: string): boolean => code.toLowerCase().includes(word.toLowerCase());
  return [...new Set(models.map(providerIn))].flatMap((provider) => {
    const { cloud, automatic } = PROVIDERS.get(provider) ?? {};
    const key = API_KEYS.find(({ name }) => name === provider);
    if ((!cloud && !automatic) || [...credentialVariables(provider), key?.actionInput ?? []].flat().some(has))
      return [];
    const addKey = key && `\`${key.actionInput}: \${{ secrets.${key.variable} }}\``;
    if (!cloud) return `${path} names ${provider} and gives it no key. Add the input ${addKey}.`;
    const [action = ''] = cloud.oidc.action.split('@');
    if (!has(action)) {
      const cure = `Unless its runner has a cloud identity, run ${action} first${addKey ? `, or add the input ${addKey}` : ''}.`;
      return `${path} names ${provider} and does not sign in. ${cure}`;
    }
    const usesOidc = Object.keys(cloud.oidc.inputs).every(has) && !has('secrets.');
    if (!usesOidc || /id-token["']?\s*:\s*["']?write|write-all/.test(code)) return [];
    return `${path} cannot sign in for ${provider}. Add \`id-token: write\` to its permissions.`;
  });
}
