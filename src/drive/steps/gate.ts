import { rm } from 'node:fs/promises';
import { posix } from 'node:path';
import { describeProblem } from '../../config/index.js';
import { text } from '../../config/parsing.js';
import { readFile, readTree } from '../../git/index.js';
import { resolveInside } from '../../sandbox/index.js';
import { type Keys, defaulted } from '../schema/keys.js';
import { leavesWorkspace } from '../schema/value-fields.js';
import type { CommonStep } from '../schema/workflow.js';
import { type StepType, failed, succeeded, withoutPreparations } from './step-type.js';
import { PACKAGE_FORM, describePackage, parseWorkPackage } from './work-package.js';

interface GateStep extends CommonStep {
  /** Where the work package is. */
  file: string;
}

const KEYS = {
  file: defaulted('The work package', text('a path', leavesWorkspace), 'ops/NEXT.md'),
} satisfies Keys;

/** Takes the work package out of the tree and into the journal, where no agent can widen it. */
export const gateStep: StepType<GateStep> = {
  description: 'Reads the work package that this run wrote. Its output is the package, in words',
  keys: KEYS,

  read(at, common) {
    const file = posix.normalize(KEYS.file.read(at.get('file')));
    return { ...withoutPreparations(at, common), file };
  },

  traits: ({ file }) => ({ readsWorkPackage: true, scope: [file] }),

  async perform({ context, step: { file }, start, sandbox }) {
    const { repo, guard } = context;
    const [lines, now, atBase] = await Promise.all([
      readFile(repo, start, file),
      readTree(repo, start),
      readTree(repo, context.state.base),
    ]);
    if (typeof lines === 'string' || now.get(file)?.oid === atBase.get(file)?.oid) {
      return failed(`This run has written no work package in ${file}. Write one:\n${PACKAGE_FORM}`);
    }
    const { value, problems } = parseWorkPackage({ file, text: await context.redactor.text(lines.join('\n')) });
    if (value === null) return failed(problems.map(describeProblem).join('\n'));
    const denied = 'nothing' in value ? [] : (value.scope ?? []).filter((path) => guard.deny.covers(path));
    if (denied.length > 0)
      return failed(`The scope holds ${denied.join(', ')}, which no agent may change. Choose other work.`);

    // A repository that keeps the file under version control gets the new one with the change.
    if (!atBase.has(file)) await rm(await resolveInside(sandbox.workspace, file));
    if (!('nothing' in value)) return { ...succeeded(describePackage(value)), package: value };
    return { ...succeeded(value.nothing), stop: { status: 'completed', reason: `Nothing to do: ${value.nothing}` } };
  },
};
