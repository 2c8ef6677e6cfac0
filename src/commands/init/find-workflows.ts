import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type GateWorkflow, WORKFLOW_FOLDER, isWorkflowPath, readGateWorkflow } from './read-gate-workflow.js';

/** The workflows in a work tree that run review-swarm, committed or not. */
export async function findWorkflows(workTree: string): Promise<GateWorkflow[]> {
  const names = await readdir(join(workTree, WORKFLOW_FOLDER)).catch(() => []);
  const paths = names.map((name) => `${WORKFLOW_FOLDER}/${name}`).filter(isWorkflowPath);
  const found = await Promise.all(
    paths
      .sort()
      .map(async (path) => readGateWorkflow(path, await readFile(join(workTree, path), 'utf8').catch(() => ''))),
  );
  return found.filter((workflow) => workflow !== null);
}
