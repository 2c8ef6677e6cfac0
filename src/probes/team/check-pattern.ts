import { QueryMisfit, compileQuery, compileRegex, languages } from '../../languages/index.js';
import { UserError, listSome } from '../../system/index.js';
import type { Pattern } from './pattern.js';

/** Why a pattern's `match` or `query` cannot work, or null. */
export async function patternProblem({ match, query, paths = [] }: Pattern): Promise<string | null> {
  try {
    if (match !== undefined) await compileRegex(match);
    return query === undefined ? null : await misfitOf(query, paths);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** A query must fit one of the languages that the paths' extensions name, or else any one language. */
async function misfitOf(query: string, paths: readonly string[]): Promise<string | null> {
  const endings = paths
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => /\*.*\.\{?([\w,]+)\}?$/.exec(glob)?.[1]?.split(','));
  const isNamed = endings.length > 0 && !endings.includes(undefined);
  const meant = languages.filter(
    ({ extensions }) => !isNamed || endings.flat().some((ending) => extensions.test(`file.${ending}`)),
  );
  if (meant.length === 0) return 'There is no grammar for the files that `paths` names. Use `match` for them.';
  const reasons: string[] = [];
  for (const language of meant) {
    try {
      await compileQuery(query, language);
      return null;
    } catch (error) {
      if (!(error instanceof QueryMisfit)) throw error;
      reasons.push(`${language.name}: ${error.message}`);
    }
  }
  return `The query fits no language's grammar (${listSome(reasons, 2)}). Correct the names of its nodes and fields.`;
}
