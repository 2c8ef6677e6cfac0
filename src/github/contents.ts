import * as z from 'zod/mini';
import type { GitHub } from './connect.js';

const fileSchema = z.object({ encoding: z.literal('base64'), content: z.string() });

/** The text of a small file in a commit. Null if the path is something else, such as a folder. */
export async function readHostedFile(github: GitHub, path: string, commit: string): Promise<string | null> {
  const { data } = await github.call({ to: `read ${path}`, needs: 'contents: read' }, (api) =>
    api.rest.repos.getContent({ ...github.at, path, ref: commit }),
  );
  const file = fileSchema.safeParse(data).data;
  return file ? Buffer.from(file.content, 'base64').toString('utf8') : null;
}
