import { resolve } from 'node:path';
import * as z from 'zod';
import { review } from '../../library/index.js';
import { EFFORTS } from '../../models/index.js';
import type { Finding } from '../../probes/index.js';
import { distinctFindings, findingCounts, pathAndLine, plainLine, plainText } from '../../report/index.js';
import { type Progress, type Report, type SwarmVerdict, mostSevereFirst } from '../../review/index.js';
import { clip, plural } from '../../system/index.js';
import { checkPermitted, chooseConfig } from './permissions.js';
import type { Tool } from './tool.js';

const given = z.string().min(1);
const input = z.strictObject({
  cwd: given.optional().describe("The repository, or a folder in it. By default, the server's."),
  base: given.optional().describe('What to compare with. By default, the default branch; with `staged`, HEAD.'),
  head: given.optional().describe('The commit to review. By default, this branch with its uncommitted work.'),
  staged: z.boolean().optional().describe('Review only what is staged.'),
  message: z
    .string()
    .optional()
    .describe(
      'The message that you will commit the uncommitted work with. It can say why a reverted change is safe now.',
    ),
  pr: z
    .union([z.int().positive(), given])
    .optional()
    .describe("A pull request's number or URL. Give only one of `head`, `staged` and `pr`."),
  repo: given.optional().describe("The pull request's repository, as OWNER/NAME. By default, origin."),
  lenses: z
    .array(given)
    .optional()
    .describe('The lenses to run, such as ["history"]. By default, those of the config.'),
  models: z
    .array(given)
    .optional()
    .describe(
      'Each is SPEC or LENS=SPEC. ["none"] runs only the checks that need no model, which are free and take seconds.',
    ),
  effort: z.enum(EFFORTS).optional().describe('How hard the models think.'),
  config: given
    .optional()
    .describe("A YAML file in the repository, from its root, to use in place of the base branch's config."),
  prove: z.boolean().optional().describe("Run the change's tests in a sandbox. Refused unless the server allows it."),
  imports: z
    .array(given)
    .optional()
    .describe('Files of SARIF or rdjson from linters. What lies on changed lines joins the review.'),
  cache: z.boolean().optional().describe('False asks the models even if a result for the same input is stored.'),
  env: z
    .object({})
    .catchall(z.string())
    .optional()
    .describe('Variables to set. Refused unless the server allows each.'),
});

export const reviewTool: Tool<z.infer<typeof input>> = {
  name: 'review',
  title: 'Review a change',
  description:
    "Reviews a change as the repository's pull-request gate will: by default, this branch with its uncommitted work. " +
    'It finds such things as reverted code that comes back, undone fixes, weakened tests, secrets and broken imports. ' +
    'The verdict is `passed`, `failed` (mend each finding of severity `blocker`, and call again) or `error` (part of ' +
    'the change was not reviewed). It edits no file and posts nothing. With a model, it can take minutes.',
  input,
  isReadOnly: ({ allowPrograms, allowProve, allowEnv }) => !allowPrograms && !allowProve && !allowEnv?.length,
  async run(options, call) {
    const { flags, cwd, startDir, env, signal } = call;
    checkPermitted(options, flags);
    const report = await review({
      ...options,
      cwd,
      startDir,
      imports: options.imports?.map((file) => resolve(cwd, file)),
      partial: true,
      models: options.models?.length ? options.models : flags.model,
      config: options.config === undefined ? undefined : await chooseConfig(options.config, call),
      env: { ...env, ...options.env },
      signal,
      onProgress: (event) => call.onProgress(progressText(event)),
    });
    return { text: summarise(report), data: report };
  },
};

function progressText(event: Progress): string {
  if (event.kind === 'lens-done') return `${event.result.name}: ${event.result.verdict}`;
  return event.kind === 'lens' ? `${event.lens}: ${event.text}` : event.text;
}

export const MAX_FINDINGS_IN_TEXT = 20;
const TEXT_LENGTH = 1200;
const NEXT_STEPS: Record<SwarmVerdict, string> = {
  failed:
    'Mend each blocker, and review again. If you think that one is wrong, tell the user; do not work around the check.',
  error: 'This is not a pass: part of the change was not reviewed.',
  passed: 'Nothing blocks this change.',
};

function summarise({ verdict, line, lenses, notices, change }: Report): string {
  const findings = mostSevereFirst(distinctFindings(lenses));
  const left = findings.length - MAX_FINDINGS_IN_TEXT;
  const concerns = findings.some(({ severity }) => severity === 'concern')
    ? ' Mend each concern, or tell the user why it can stay.'
    : '';
  const parts = [
    `${plural(change.files.length, 'changed file')}, ${findingCounts(findings) || 'no findings'}. ${NEXT_STEPS[verdict]}${concerns}`,
    ...lenses.flatMap(({ name, error }) =>
      error === null ? [] : `The ${name} lens could not finish. ${clip(error, TEXT_LENGTH)}`,
    ),
    ...findings.slice(0, MAX_FINDINGS_IN_TEXT).map(findingText),
    ...(left > 0 ? [`${plural(left, 'more finding is', 'more findings are')} in the full report.`] : []),
    ...notices.map((notice) => `Notice: ${notice}`),
  ];
  // The verdict line is ours. In any other text, one would be a forgery, and is broken up.
  return `${line}\n${plainText(parts.join('\n\n'))}`;
}

function findingText({ severity, title, body, path, line, side, quote, suggestion, rule }: Finding): string {
  const place = path === null ? 'the description or a commit message' : pathAndLine(path, line);
  const heading = plainLine(
    `${severity}: ${title} (${rule}) at ${place}${side === 'base' ? ', before the change' : ''}`,
  );
  if (severity === 'note') return heading;
  const details = [quote && `Quote: ${quote}`, body, suggestion && `Suggested in its place: ${suggestion}`];
  return [heading, ...details.flatMap((text) => (text ? clip(text, TEXT_LENGTH).replace(/^(?=.)/gm, '  ') : []))].join(
    '\n',
  );
}
