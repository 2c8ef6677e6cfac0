import * as z from 'zod/mini';
import { type Severity, severities } from '../probes/index.js';
import { type Field, convert, expected, oneOf } from './yaml/fields.js';

const bySeverity = z.record(z.string(), oneOf('severity', severities) as Field<Severity>, {
  error: ({ input }) => expected('a mapping, such as { eslint: blocker }', input),
});

/** `imports:`. A tool is named as in its findings' rule, `import/TOOL/RULE`, in any case. */
export const importsField: Field<Record<string, Severity>> = convert(bySeverity, (tools) =>
  Object.fromEntries(Object.entries(tools).map(([tool, severity]) => [tool.toLowerCase(), severity])),
);
