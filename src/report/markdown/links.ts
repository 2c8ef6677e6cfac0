import type { Finding } from '../../probes/index.js';
import type { ReportedChange } from '../../review/index.js';
import { clip } from '../../system/index.js';
import { NO_PATH, encodePath, isSha, pathAndLine, shortRef } from '../phrases.js';
import { codeSpan } from '../sanitise/code.js';

// A link to a file must not start a line or a list item: a path with `]:` in it would make it a link definition.

export interface Linking {
  change: ReportedChange;
  blobUrl: string | undefined;
}

type LinkTarget = Pick<Finding, 'line'> & { path: string; endLine?: number | null };

const LONGEST_LABEL = 300;

/** A commit, or `#N`. */
export function refLink(ref: string, linking: Linking): string {
  if (/^#\d+$/.test(ref)) return link(ref, `issues/${ref.slice(1)}`, linking);
  return link(codeSpan(shortRef(ref)), isPublished(ref, linking) ? `commit/${ref}` : null, linking);
}

export function fileLink({ path, line, endLine }: LinkTarget, ref: string, linking: Linking): string {
  const range = line !== null && endLine && endLine > line ? `-L${endLine}` : '';
  // Without `plain`, GitHub renders a document and ignores the line.
  const query = /\.(?:md|markdown|mdx|rst|adoc)$/i.test(path) ? '?plain=1' : '';
  const target = `blob/${ref}/${encodePath(path)}${line === null ? '' : `${query}#L${line}${range}`}`;
  const label = codeSpan(pathAndLine(clip(path, LONGEST_LABEL), line));
  return link(label, isPublished(ref, linking) ? target : null, linking);
}

export function findingLink(finding: Finding, linking: Linking): string {
  const { path, side } = finding;
  if (path === null) return NO_PATH;
  if (side === 'head') return fileLink({ ...finding, path }, linking.change.head, linking);
  const renamed = linking.change.files.find((file) => file.path === path);
  return `${fileLink({ ...finding, path: renamed?.oldPath ?? path }, linking.change.base, linking)} (before the change)`;
}

export function reviewedCommit(linking: Linking): string {
  const { base, head, uncommitted } = linking.change;
  const reviewed = uncommitted ? 'uncommitted work' : refLink(head, linking);
  // A run that could not start may not know its base.
  return base === '' ? reviewed : `${reviewed} against ${refLink(base, linking)}`;
}

function isPublished(ref: string, { change }: Linking): boolean {
  return isSha(ref) && !(change.uncommitted && ref === change.head);
}

function link(label: string, target: string | null, { blobUrl }: Linking): string {
  return blobUrl && target ? `[${label}](${blobUrl.replace(/\/$/, '')}/${target})` : label;
}
