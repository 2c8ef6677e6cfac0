import { loadSettings } from '../../src/config/load-settings.js';
import { repositoryOf } from '../support/read-change.js';
import { createRepo } from '../support/repo.js';

export const CONFIG = '.review-swarm/config.yaml';
export const DEFAULT_LENSES = ['maintainability', 'history', 'structure'];

export const probes = [
  {
    rule: 'structure/file-size',
    severity: 'concern',
    summary: '',
    options: { maxLines: 800, growth: 50 },
    run: () => [],
  },
  { rule: 'history/hotspot', severity: 'note', summary: '', run: () => [] },
];

/** The settings for a change that writes `head` on a base that holds `base`. */
export async function load(base = {}, { head = {}, configFile }: any = {}) {
  const testRepo = createRepo({ 'README.md': '# Test\n', ...base });
  const baseTip = testRepo.idOf('HEAD');
  const commit = testRepo.commit('Change', { 'a.txt': 'a\n', ...head });
  const repo = await repositoryOf(testRepo);
  return loadSettings({ repo, baseTip, head: commit, configFile, probes });
}

export async function configOf(text) {
  return (await load({ [CONFIG]: text })).config;
}

/** The message that the settings are refused with. */
export async function refusal(base, options = {}) {
  const outcome = await load(base, options).catch((error) => error);
  if (outcome.name !== 'UserError') throw new Error(`Expected a UserError, got ${outcome.stack ?? 'settings'}`);
  return outcome.message;
}
