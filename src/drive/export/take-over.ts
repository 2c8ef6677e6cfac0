import { join } from 'node:path';
import type { ActiveRun } from '../run/run.js';
import { type Artifact, type RunIdentity, readArtifact } from './artifact.js';

/** Journals what earlier jobs did, with their merged work as the result so far. `steps` come after those they wait for. */
export async function takeOver(
  run: ActiveRun,
  dir: string,
  origin: RunIdentity,
  steps: readonly string[],
): Promise<void> {
  const { journal, sandboxes, project } = run;
  const artifacts = new Map<string, Artifact>();
  const leaves = new Map<string, string>();
  for (const step of steps) {
    const dependsOn = journal.state.steps.get(step)?.dependsOn ?? [];
    const parents = dependsOn.flatMap((name) => artifacts.get(name)?.work ?? []);
    const artifact = await readArtifact(project.clone, join(dir, step), { ...origin, step, parents });
    artifacts.set(step, artifact);
    if (artifact.entries.at(-1)?.type !== 'step-completed') continue;
    for (const name of dependsOn) leaves.delete(name);
    leaves.set(step, artifact.work);
  }

  // The delivered commit is dated by this, so a delivering job that is run again makes the same one.
  const startedAt = Math.min(journal.state.startedAt, ...[...artifacts.values()].map((each) => each.startedAt));
  await journal.append({ type: 'taken-over', startedAt });

  let result = origin.base;
  for (const [step, work] of leaves) result = await sandboxes.join(result, work, step);
  for (const entry of [...artifacts.values()].flatMap(({ entries }) => entries)) {
    await journal.append(entry.type === 'step-completed' ? { ...entry, result } : entry);
  }
}
