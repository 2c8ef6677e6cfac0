import { clip } from '../../system/index.js';
import { type Field, convert, list, text } from '../yaml/fields.js';

/** One entry of `extends`. */
export interface Reference {
  /** From the repository's root. */
  path: string;
  /** Null for the repository and commit of the file that holds the entry. */
  from: { repository: string; ref: string } | null;
}

const FORMS = 'Write OWNER/REPO/PATH@REF for a file of another repository, or ./PATH for one of this repository.';
const ELSEWHERE = /^([a-z\d][\w-]*\/(?!\.\.?\/)[\w.-]+)\/([^@]+)(?:@(.*))?$/i;
/** What git allows in the name of a branch or tag, less what a refspec would read as an operator. */
const BAD_REF = /^$|^[-+./]|[\s~^:?*[\\\p{C}]|\.\.|@\{|\/[./]|(\.lock|[./])$/u;

export const extendsField: Field<Reference[]> = list(
  convert(
    text('a file, as OWNER/REPO/PATH@REF or ./PATH', (written) => {
      const problem = problemOf(written);
      return problem && `${JSON.stringify(clip(written.replace(/\/\/[^/]*@/, '//'), 100))} ${problem}`;
    }),
    referenceOf,
  ),
);

function referenceOf(written: string): Reference {
  const [, repository, path = '', ref = ''] = ELSEWHERE.exec(written) ?? [];
  return repository ? { path, from: { repository, ref } } : { path: written.slice('./'.length), from: null };
}

function problemOf(written: string): string | null {
  if (/^[‘’“”„‚]/.test(written)) return 'has curly quotes. Use straight ones.';
  if (/\p{Cf}/u.test(written)) return 'holds an invisible character. Retype it.';
  if (written.includes('://')) return `is a URL, and only this repository's host is read. ${FORMS}`;
  if (written.includes('\\')) return 'has a "\\". Folders are separated by "/".';
  if (/\.ya?ml(@\S+)?,?\s+\S/.test(written))
    return 'looks like several files. Write a list, such as [./a.yaml, ./b.yaml].';
  if (!written.startsWith('./') && !ELSEWHERE.test(written)) return `names no file. ${FORMS}`;
  const { path, from } = referenceOf(written);
  if (path.split('/').some((part) => ['', '.', '..'].includes(part))) {
    return 'must be a plain path from the repository\'s root, with no "..".';
  }
  if (!/\.ya?ml$/i.test(path)) return `must name a .yaml or .yml file. ${FORMS}`;
  if (from?.ref === '') return `has no @REF, such as @main. ${FORMS}`;
  return from && BAD_REF.test(from.ref) ? 'must end in @ and a branch, a tag or a whole commit id.' : null;
}
