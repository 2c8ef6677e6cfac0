import * as z from 'zod/mini';
import type { RunReport, RunStatus } from '../../report/index.js';

const text = z.string();

/** What a run knows of a run that one of its steps has started. The latest entry for a child stands. */
export const childRunSchema = z.object({
  run: text,
  title: text,
  status: z.enum(['running', 'completed', 'failed', 'parked', 'interrupted']),
  reason: z.nullable(text),
  /** Where its work is, which may be with an earlier run. */
  ref: z.nullable(text),
  branch: z.nullable(text),
  url: z.nullable(text),
  /** How often the parent had been retried when it last took the child up. */
  retries: z.number(),
});

export type ChildRun = z.infer<typeof childRunSchema>;

export function withChild(children: readonly ChildRun[], child: ChildRun): ChildRun[] {
  const isKnown = children.some(({ run }) => run === child.run);
  return isKnown ? children.map((each) => (each.run === child.run ? child : each)) : [...children, child];
}

/** For a report. A child does not go on running once its parent has stopped. */
export function familyOf(state: {
  status: RunStatus;
  parent?: string;
  children: readonly ChildRun[];
}): Pick<RunReport, 'parent' | 'children'> {
  const children = state.children.map(({ retries: _retries, ...child }) =>
    child.status === 'running' && state.status !== 'running' ? { ...child, status: 'interrupted' as const } : child,
  );
  return { ...(state.parent !== undefined && { parent: state.parent }), ...(children.length > 0 && { children }) };
}
