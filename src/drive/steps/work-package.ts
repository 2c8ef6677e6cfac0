import * as z from 'zod/mini';
import { type Checked, type Source, refused, splitFrontMatter } from '../../config/index.js';
import { convert, flag, list, mapping, parseYaml, text, version } from '../../config/parsing.js';
import { scopeProblem, tidyScope } from '../guard/scope.js';
import type { WorkPackage } from '../journal/entries.js';

/** Commands that succeed whatever was built. */
const VACUOUS = /^(true|:|exit 0|(echo|printf)\b[^|&;]*)$|(\|\||;)\s*(true|:|exit 0)\s*$/;

const command = text('a bash command', (value) =>
  VACUOUS.test(value)
    ? 'This cannot fail, so it shows nothing. Give a command that fails until the work is done.'
    : null,
);
const frontMatter = mapping('key', {
  version,
  title: z.optional(
    text('a title', (value) => (value.includes('\n') || value.length > 200 ? 'Keep it to one short line.' : null)),
  ),
  scope: z.optional(list(convert(text('a path', scopeProblem), tidyScope))),
  done: z.optional(list(command)),
  mendsBase: z.optional(flag),
  nothing: z.optional(text('why there is nothing to do')),
});

export const PACKAGE_FORM = `---
title: One line, which becomes the pull request's title
scope: [src/folder, docs/file.md]   # all that may change
done: [a bash command that fails now and passes when the work is done]
---
The objective, in Markdown.`;

/** A work package, or the reason that there is nothing to do. */
export function parseWorkPackage({ file, text: written }: Source): Checked<WorkPackage | { nothing: string }> {
  const parts = splitFrontMatter(written);
  if (!parts?.frontMatter.trim())
    return refused(file, 1, `It needs front matter between two "---" lines:\n${PACKAGE_FORM}`);
  const { value, problems } = parseYaml({ file, text: parts.frontMatter }, frontMatter);
  if (value === null) return { value, problems };
  const { title, scope, done = [], mendsBase, nothing } = value;
  if (nothing !== undefined) {
    return title === undefined
      ? { value: { nothing }, problems }
      : refused(file, 1, 'It has both "nothing" and "title". Keep one.');
  }
  const missing = [
    title === undefined && 'a "title"',
    done.length === 0 && 'a "done" command',
    parts.brief === '' && 'an objective below its front matter',
  ];
  if (title === undefined || missing.some(Boolean))
    return refused(file, 1, `It lacks ${missing.filter(Boolean).join(', and ')}.`);
  const read = { title, objective: parts.brief, scope: scope?.length ? scope : null, done };
  return { value: mendsBase ? { ...read, mendsBase } : read, problems };
}

/** The work package, in words for an agent. */
export function describePackage({ title, objective, scope, done, mendsBase }: WorkPackage): string {
  return [
    `# ${title}`,
    objective,
    ...(scope ? [`Only these may change: ${scope.join(', ')}`] : []),
    ...(mendsBase
      ? ["It also mends the repository's tests that fail at the base: they must all pass afterwards."]
      : []),
    `It is done when each of these exits with 0:\n${done.map((each) => `- ${each}`).join('\n')}`,
  ].join('\n\n');
}
