import { type GitHub, type OtherCheck, type WorkflowJob, readJobLog } from '../../../github/index.js';
import { plainLine, plainText } from '../../../report/index.js';
import { clip, clipStart, listSome, shortSha } from '../../../system/index.js';
import { type RunWithJobs, hasFailed } from './judge-ci.js';

const MOST_SHOWN = 5;
const LOG_CHARACTERS = 4000;

/** What a builder needs in order to mend a commit: which jobs failed, in which step, and how their logs end. */
export async function describeFailure(
  github: GitHub,
  commit: string,
  { runs, others }: { runs: RunWithJobs[]; others: OtherCheck[] },
): Promise<string> {
  const jobs = runs.flatMap((run) => culprits(run).map((job) => ({ run, job })));
  const bare = runs.filter((run) => culprits(run).length === 0);
  const names = [...new Set([...jobs.map(({ job }) => job), ...bare, ...others].map(({ name }) => plainLine(name)))];
  const parts = [`CI did not pass on ${shortSha(commit)}: ${listSome(names, 20)}.`];
  for (const { run, job } of jobs.slice(0, MOST_SHOWN)) {
    const log = await readJobLog(github, job.id);
    const step = job.failedSteps.length > 0 ? `, in the step "${job.failedSteps.join('", "')}"` : '';
    const heading = plainLine(`The job ${job.name} of ${run.workflow} ended as ${job.state}${step}. ${run.url}`);
    parts.push(`${heading}\n${log?.trim() ? endOfLog(log) : 'GitHub has no log of it.'}`);
  }
  for (const { workflow, state, url } of bare.slice(0, MOST_SHOWN))
    parts.push(plainLine(`The workflow ${workflow} ended as ${state}, and no job of it failed. ${url}`));
  for (const { name, state, url, said } of others.slice(0, MOST_SHOWN))
    parts.push(plainText(`The check ${name} ended as ${state}. ${url ?? ''}\n${clip(said, 1000)}`).trim());
  return parts.join('\n\n');
}

/** When one job fails, GitHub may cancel those beside it, and they would bury it. */
function culprits({ jobs }: RunWithJobs): WorkflowJob[] {
  const failed = jobs.filter(hasFailed);
  const own = failed.filter(({ state }) => state !== 'cancelled');
  return own.length > 0 ? own : failed;
}

/** A log goes on after its last error, with the runner's clean-up. */
function endOfLog(log: string): string {
  const lines = log.split(/\r?\n/).map((line) => line.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/, ''));
  const last = lines.findLastIndex((line) => line.startsWith('##[error]'));
  const shown = (last < 0 ? lines : lines.slice(0, last + 1))
    .filter((line) => !line.startsWith('##[endgroup]'))
    .map((line) => line.replace(/^##\[group\]/, '').replace(/^##\[(\w+)\]/, '$1: '));
  return plainText(clipStart(shown.join('\n').trim(), LOG_CHARACTERS));
}
