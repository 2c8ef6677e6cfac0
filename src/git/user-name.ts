import type { Clone } from './find-clone.js';

/** Who is at the keyboard, as git or else the system knows them. */
export async function userName({ git }: Clone): Promise<string> {
  return (await git.text(['config', 'user.name'], { allow: [1] })) || git.env.USER || git.env.USERNAME || 'A person';
}
