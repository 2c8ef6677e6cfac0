import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempDir } from '../support/temp-dir.js';
import { scriptedPull } from './scripted-pull.js';

const RULES = 'rules: { structure/file-size: { severity: blocker, maxLines: 20 } }\n';

/** A scripted pull request under `settings`, whose gate is the structure lens unless they name others. */
export async function teamPull(files, settings, fields = {}) {
  const configOf = (text) => `${RULES}${/^lenses/m.test(text) ? '' : 'lenses: [structure]\n'}${text}\n`;
  const pr = await scriptedPull(files, { config: configOf(settings), fields });
  const cwd = tempDir();
  return {
    ...pr,
    /** Changes the config on the base branch. */
    configure: (text) => pr.repo.commit('Change the settings', { '.review-swarm/config.yaml': configOf(text) }),
    statuses: () => pr.github.statuses.map(({ context, state }) => [context, state].join(' ')),
    description: () => pr.github.statuses.at(-1).description,
    markers: () => pr.ours().map((body) => body.split('\n')[0]),
    /** A job for each lens, then the one that joins their results. */
    async matrix(lenses) {
      for (const lens of lenses) {
        const { outputs } = await pr.action({ inputs: { lenses: lens, pending: 'true' } });
        cpSync(dirname(outputs.report), join(cwd, 'results', lens), { recursive: true });
      }
      return {
        ...(await pr.action({ cwd, inputs: { mode: 'aggregate', reports: 'results' } })),
        results: join(cwd, 'results'),
      };
    },
  };
}
