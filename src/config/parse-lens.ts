import * as z from 'zod/mini';
import { type Severity, severities } from '../probes/index.js';
import { clip, nearest } from '../system/index.js';
import type { KnownLens } from './config.js';
import { lensNameOf } from './find-files.js';
import { type Checked, type Source, refused } from './source.js';
import { splitFrontMatter } from './split-front-matter.js';
import { type Field, flag, mapping, oneOf, somePaths, text, version } from './yaml/fields.js';
import { parseYaml } from './yaml/parse-yaml.js';

const OWN_HEADING = "## This repository's own instructions";

/** Reads a repository's lens file: a new lens, or a shipped or inherited one as the file changes it. */
export function parseLens(
  { file, text: content }: Source,
  earlier: readonly KnownLens[],
  name = lensNameOf(file),
): Checked<KnownLens> {
  const base = earlier.find((lens) => lens.name === name);
  const parts = splitFrontMatter(content);
  if (parts === null) return refused(file, 1, 'The front matter is never closed. End it with a line of "---".');

  const names = earlier.map((lens) => lens.name);
  const guess = nearest(name, names);
  const nothingToReplace = `No shipped lens is named "${name}". ${guess ? `Rename the file ${guess}.md` : 'Remove this key'}.`;
  const schema = mapping('key', {
    version,
    description: z.optional(text('one line of text')),
    default: z.optional(flag),
    paths: z.optional(somePaths),
    maxSeverity: z.optional(oneOf('severity', severities) as Field<Severity>),
    replace: z.optional(flag.check(z.refine((replace) => !replace || base !== undefined, nothingToReplace))),
  });
  const { value: keys, problems } = parseYaml({ file, text: parts.frontMatter }, schema);
  const badName = nameProblem(name);
  if (badName) problems.push({ file, line: 1, message: badName });
  // A file may do no more than limit a lens that has a brief already.
  const onlyLimits = base !== undefined && !keys?.replace && (keys === null || Boolean(keys.paths ?? keys.maxSeverity));
  if (parts.brief === '' && !onlyLimits) {
    problems.push({ file, line: parts.line, message: 'The brief is empty. Write what the lens should look for.' });
  }
  if (keys === null || problems.length > 0) return { value: null, problems };

  const extended = keys.replace ? undefined : base;
  const firstLine = clip(parts.brief.replace(/^#+\s*/, '').split('\n', 1)[0] || name, 120);
  const description = (keys.description ?? extended?.description ?? firstLine).replace(/\s+/g, ' ');
  const { paths = extended?.paths, maxSeverity = extended?.maxSeverity } = keys;
  const lens = {
    name,
    description,
    covers: extended?.covers ?? `${name} (${clip(description, 120)})`,
    teamBrief: paragraphs(extended?.teamBrief, parts.brief),
    brief: paragraphs(extended?.brief, extended?.teamBrief === '' && parts.brief && OWN_HEADING, parts.brief),
    ...(paths && { paths }),
    ...(maxSeverity && { maxSeverity }),
    byDefault: keys.default ?? base?.byDefault ?? true,
  };
  return { value: lens, problems };
}

function paragraphs(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

function nameProblem(name: string): string | null {
  if (name === 'challenge')
    return 'The name "challenge" is kept for the model that challenges blockers. Rename the file.';
  if (name === 'report') return 'The name "report" is kept for the report of the whole review. Rename the file.';
  if (/^[a-z][a-z0-9-]*$/.test(name)) return null;
  return `"${name}" cannot name a lens. Rename the file: a lower-case letter, then lower-case letters, digits and "-".`;
}
