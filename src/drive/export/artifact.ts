import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { type Clone, buildsOn, readBundle, workRef, writeBundle } from '../../git/index.js';
import { UserError, codeOf, digestOf, messageOf, writeAtomic } from '../../system/index.js';
import { entrySchema } from '../journal/entries.js';
import type { LoadedWorkflow } from '../runner/active-run.js';

const VERSION = 1;
const RECORD_FILE = 'job.json';
const BUNDLE_FILE = 'work.bundle';

const commit = z.string().check(z.regex(/^[\da-f]{40,64}$/));
const schema = z.object({
  version: z.literal(VERSION),
  run: z.string(),
  workflow: z.string(),
  base: commit,
  /** When the earliest job before it began. With none before it, when it began itself. */
  startedAt: z.number(),
  step: z.nullable(z.string()),
  work: commit,
  entries: z.array(entrySchema),
});

/** What a job leaves. `step` is null for the job that merges the work of all. */
export type Artifact = Omit<z.infer<typeof schema>, 'version'>;
/** What all the jobs of one run agree on. */
export type RunIdentity = Pick<Artifact, 'run' | 'workflow' | 'base'>;

export function fingerprint({ workflow, inputs: { files, choices } }: LoadedWorkflow): string {
  const extended = files.extended?.map(({ text }) => text) ?? [];
  return digestOf([files.workflow.text, files.policy?.text, workflow.name, workflow.vars, choices.models, ...extended]);
}

/** Work that equals the base has no bundle. */
export async function writeArtifact(clone: Clone, dir: string, artifact: Artifact): Promise<void> {
  const { run, base, work } = artifact;
  const bundle = join(dir, BUNDLE_FILE);
  await mkdir(dir, { recursive: true });
  await rm(bundle, { force: true });
  if (work !== base) await writeBundle(clone, bundle, { base, head: work, ref: workRef(run, 'result') });
  await writeAtomic(join(dir, RECORD_FILE), `${JSON.stringify({ version: VERSION, ...artifact }, null, 2)}\n`);
}

/** Takes its work into the repository. `parents` is the work of the steps that `step` depends on. */
export async function readArtifact(
  clone: Clone,
  dir: string,
  { step, parents, ...origin }: RunIdentity & { step: string; parents: readonly string[] },
): Promise<Artifact> {
  try {
    const artifact = parse(JSON.parse(await readFile(join(dir, RECORD_FILE), 'utf8')), step, origin);
    const { base, work, entries } = artifact;
    if (work !== base) await readBundle(clone, join(dir, BUNDLE_FILE), base, work);
    for (const parent of entries.at(-1)?.type === 'step-skipped' ? [] : [base, ...parents]) {
      if (!(await buildsOn(clone, work, parent))) throw new Error(`its work does not build on ${parent}`);
    }
    return artifact;
  } catch (error) {
    const why = codeOf(error) === 'ENOENT' ? 'it is missing, or a part of it is' : messageOf(error);
    throw new UserError(
      `The artifact of the step ${step} in ${dir} is refused: ${why}. ` +
        'Check the export with `review-swarm drive export --check`, and run all the jobs again.',
    );
  }
}

function parse(json: { version?: unknown }, step: string, origin: RunIdentity): Artifact {
  if (json.version !== VERSION)
    throw new Error(`it is version ${String(json.version)}, and this release reads ${VERSION}`);
  const artifact = schema.safeParse(json).data;
  if (!artifact) throw new Error('it is damaged');
  if (artifact.base !== origin.base) throw new Error(`it is from another base, ${artifact.base}`);
  if (artifact.workflow !== origin.workflow) throw new Error('it is from another workflow, or from other inputs');
  if (artifact.run !== origin.run) throw new Error(`it is from another run, ${artifact.run}`);
  const isOwn = artifact.entries.every((entry) =>
    'step' in entry ? entry.step === step : entry.type === 'image-built',
  );
  if (artifact.step !== step || !isOwn) throw new Error('it speaks for another step');

  const last = artifact.entries.at(-1);
  const isDone = last?.type === 'step-completed' || last?.type === 'step-bypassed';
  if (!isDone && last?.type !== 'step-skipped') throw new Error('the step did not complete');
  if (artifact.work !== (isDone ? last.work : origin.base)) {
    throw new Error('its work is not the work that it journalled');
  }
  return artifact;
}
