import { type Field, convert, expand, expected, text } from '../../../config/parsing.js';
import { type Parameter, count, integerParameter } from '../parameters.js';

const A_FILE = "the name of a workflow's file, such as ci.yml";
const A_REF = 'a branch or tag';

export const issueParameter: Parameter<number> = integerParameter(
  "The issue's number",
  expand((value) => (typeof value === 'string' ? value.trim().replace(/^#/, '') : value), count),
);

const fileName = (path: string): string => path.replace(/^(\.\/)?\.github\/workflows\//, '');

export const workflowField: Field<string> = convert(
  text(A_FILE, (path) => (/^[^/\\?#%@]+\.ya?ml$/.test(fileName(path)) ? null : expected(A_FILE, path))),
  fileName,
);

export const refField: Field<string> = text(A_REF, (ref) =>
  /^[\p{L}\w][\p{L}\w./@+-]*$/u.test(ref) && !ref.includes('..') ? null : expected(A_REF, ref),
);
