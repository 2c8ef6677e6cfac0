import { completeCommit } from '../../git/index.js';
import { findProjects } from '../../sandbox/index.js';
import type { DriveProject } from '../project/project.js';
import type { Workflow, WorkflowPreparation } from '../schema/workflow.js';

/**
 * The workflow, with each preparation that says `usual` replaced by the installs of the projects at `base`. No step can
 * change the base, so a resumed run and an exported job come to the same list.
 */
export async function withUsualPreparations(
  workflow: Workflow,
  { clone, repo, onProgress }: DriveProject,
  base: string,
): Promise<Workflow> {
  if (!workflow.prepare.some(({ usual }) => usual)) return workflow;
  await completeCommit(clone, base);
  const found = (await findProjects(repo, base)).flatMap(({ prepare }) => prepare);
  if (found.length === 0) {
    const text = "The usual install finds nothing to install at the repository's root, so it is left out.";
    onProgress({ kind: 'notice', text });
  }
  const partsOf = (written: WorkflowPreparation): WorkflowPreparation[] => {
    const { name, usual, env, network, timeoutMs } = written;
    if (!usual) return [written];
    return found.map((part) => ({ ...part, name: `${name}/${part.name}`, usual, env, network, timeoutMs }));
  };
  const parts = new Map(workflow.prepare.map((written) => [written.name, partsOf(written)]));
  const namesOf = (name: string): string[] => parts.get(name)?.map((part) => part.name) ?? [];
  return {
    ...workflow,
    prepare: [...parts.values()].flat(),
    steps: workflow.steps.map((step) => ({ ...step, prepare: step.prepare.flatMap(namesOf) })),
  };
}
