import { readFile } from 'node:fs/promises';
import { UserError, messageOf, packagePath } from '../system/index.js';
import type { KnownLens } from './config.js';
import { splitFrontMatter } from './split-front-matter.js';

/** In the order of reports. Each has a file in `lenses/`. */
export const SHIPPED_LENSES: readonly string[] = ['maintainability', 'history', 'structure', 'correctness', 'security'];

export function readShippedLenses(): Promise<KnownLens[]> {
  return Promise.all(SHIPPED_LENSES.map(readShippedLens));
}

/** Every run reads these, so it does without the YAML parser. A test checks that the two agree. */
async function readShippedLens(name: string): Promise<KnownLens> {
  const file = packagePath('lenses', `${name}.md`);
  const damaged = (cause: string): never => {
    throw new UserError(`Cannot read the ${name} lens at ${file}: ${cause}. Install review-swarm again.`);
  };
  const text = splitFrontMatter(await readFile(file, 'utf8').catch((error: unknown) => damaged(messageOf(error))));
  if (!text?.brief) return damaged('it has no brief');
  const field = (pattern: RegExp): string =>
    pattern.exec(text.frontMatter)?.at(-1) ?? damaged('its front matter is incomplete');
  const description = field(/^description: +(['"]?)(.+)\1$/m);
  return { name, description, brief: text.brief, byDefault: field(/^default: +(true|false)$/m) === 'true' };
}
