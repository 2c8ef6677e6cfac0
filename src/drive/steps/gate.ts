import { rm } from 'node:fs/promises';
import { describeProblem } from '../../config/source.js';
import { readFile, readTree } from '../../git/read-tree.js';
import { resolveInside } from '../../sandbox/paths.js';
import { ownDenyList } from '../guard/guard-diff.js';
import type { GateStep } from '../workflow/workflow.js';
import { type StepKind, failed, succeeded } from './step-kind.js';
import { PACKAGE_FORM, describePackage, parseWorkPackage } from './work-package.js';

/** Takes the work package out of the tree and into the journal, where no agent can widen it. */
export const kind: StepKind<GateStep> = {
  async perform({ run, step: { file }, start, sandbox }) {
    const { repo } = run.project;
    const [lines, now, atBase] = await Promise.all([
      readFile(repo, start, file),
      readTree(repo, start),
      readTree(repo, run.journal.state.base),
    ]);
    if (typeof lines === 'string' || now.get(file)?.oid === atBase.get(file)?.oid) {
      return failed(`This run has written no work package in ${file}. Write one:\n${PACKAGE_FORM}`);
    }
    const { value, problems } = parseWorkPackage({ file, text: await run.redactor.text(lines.join('\n')) });
    if (value === null) return failed(problems.map(describeProblem).join('\n'));
    const denied = 'nothing' in value ? [] : (value.scope ?? []).filter((path) => ownDenyList(run).covers(path));
    if (denied.length > 0)
      return failed(`The scope holds ${denied.join(', ')}, which no agent may change. Choose other work.`);

    // A repository that keeps the file under version control gets the new one with the change.
    if (!atBase.has(file)) await rm(await resolveInside(sandbox.workspace, file));
    if (!('nothing' in value)) return { ...succeeded(describePackage(value)), package: value };
    return { ...succeeded(value.nothing), stop: { status: 'completed', reason: `Nothing to do: ${value.nothing}` } };
  },
};
