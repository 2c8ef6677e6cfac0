import { readFile } from 'node:fs/promises';
import { UserError, messageOf } from '../system/errors.js';
import { packagePath } from '../system/package-path.js';
import type { Invocation } from './invocation.js';

export interface SchemaFlags {
  name: string;
}

/** Prints a JSON Schema. `npm run docs` generates them, so none of that code is in the bundle. */
export async function schema({ name }: SchemaFlags, { stdout }: Invocation): Promise<number> {
  const file = packagePath('schemas', `${name}.json`);
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new UserError(`Cannot read the ${name} schema at ${file}: ${messageOf(error)}. Install review-swarm again.`);
  });
  stdout.write(text);
  return 0;
}
