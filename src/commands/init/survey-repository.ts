import { findVerifyCommands } from '../../drive/steps/verify.js';
import { hasGeneratedHeader } from '../../git/file-kinds.js';
import type { Repository } from '../../git/open-repository.js';
import { readFiles, readTree } from '../../git/read-tree.js';
import { searchTree } from '../../git/search-tree.js';
import { chooseRuleFiles } from '../../review/dossier/rule-files.js';

/** What `init` has found in the repository. */
export interface Survey {
  paths: readonly string[];
  /** Those that a review reads without being told to. */
  ruleFiles: readonly string[];
  /** Files with a "do not edit" header. */
  generated: readonly string[];
  testCommands: readonly string[];
}

export const NOTHING_FOUND: Survey = { paths: [], ruleFiles: [], generated: [], testCommands: [] };

const MOST_READ = 500;

export async function surveyRepository(repo: Repository, head: string): Promise<Survey> {
  const patterns = ['@generated', 'do not edit', 'do not modify'];
  const [tree, { matches }, testCommands] = await Promise.all([
    readTree(repo, head),
    searchTree(repo, head, { patterns, fixed: true, ignoreCase: true }),
    findVerifyCommands(repo, head),
  ]);
  const marked = new Set(matches.filter(({ line }) => line <= 5).map(({ path }) => path));
  const generated = [...(await readFiles(repo, head, [...marked].slice(0, MOST_READ)))]
    .filter(([, lines]) => typeof lines !== 'string' && hasGeneratedHeader(lines))
    .map(([path]) => path);
  return { paths: [...tree.keys()], ruleFiles: chooseRuleFiles(tree, [], []), generated, testCommands };
}
