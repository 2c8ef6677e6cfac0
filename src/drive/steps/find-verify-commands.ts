import { loadSettings } from '../../config/load-settings.js';
import type { Repository } from '../../git/open-repository.js';
import { findTestCommands } from '../../sandbox/test-commands.js';

/** The config's `verify`, else the usual test commands. Both are read from the base, where no agent can change them. */
export async function findVerifyCommands(repo: Repository, base: string): Promise<string[]> {
  const { config } = await loadSettings({ repo, baseTip: base, head: base });
  return config.verify.length > 0 ? config.verify : findTestCommands(repo, base);
}
