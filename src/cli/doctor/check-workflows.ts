import { readFiles, readTree } from '../../git/index.js';
import { UserError } from '../../system/index.js';
import { CODE_OWNERS, judgeOwners } from '../init/code-owners.js';
import {
  type GateWorkflow,
  REPLACE_PLACEHOLDER,
  findWorkflows,
  isWorkflowPath,
  readGateWorkflow,
} from '../init/gate-workflows.js';
import { missingCredentials } from './check-models.js';
import { type Setup, given } from './setup.js';
import { mismatches, unusedFeatures } from './workflow-fit.js';

export async function checkWorkflow(setup: Setup): Promise<string> {
  const { repo, head } = await given(setup.commits());
  const { paths, workflows, texts } = await readWorkflows(setup);
  const gates = workflows.filter(({ role }) => role === 'gate');
  if (gates.length === 0) throw new UserError(await whyNoGate(setup, paths));
  const committed = await readTree(repo, head);
  const placeholders = workflows.filter(({ placeholder }) => placeholder).map(({ path }) => path);
  // The check of the config says what is wrong with one that cannot be read.
  const settings = await setup.settings().catch(() => null);
  const faults = [
    ...(placeholders.length > 0 ? [`${REPLACE_PLACEHOLDER} ${placeholders.join(', ')}.`] : []),
    ...workflows.flatMap(faultsOf),
    ...workflows.flatMap((workflow) => missingCredentials(workflow, texts.get(workflow.path) ?? '')),
    ...(settings ? mismatches(workflows, texts, settings) : []),
    ...gates.flatMap(({ path }) => (committed.has(path) ? [] : `${path} is not committed. Commit and merge it.`)),
  ];
  if (faults.length > 0) throw new UserError(faults.join('\n'));
  const found = `${gates.map(({ path }) => path).join(', ')} (its secret and the required status are not checked)`;
  return [found, ...(settings ? unusedFeatures(workflows, settings.config) : [])].join('\n');
}

async function whyNoGate({ clone }: Setup, paths: readonly string[]): Promise<string> {
  const { workTree } = await clone();
  const ignored = workTree && (await findWorkflows(workTree)).find(({ role }) => role === 'gate');
  if (ignored) return `Git ignores ${ignored.path}. Add it and the config with \`git add --force\`.`;
  const ours = paths.find((path) => /\/review-swarm\.ya?ml$/.test(path));
  return ours
    ? `${ours} is not valid YAML, or does not run the Action on pull_request. Mend it, or delete it and run \`review-swarm init\`.`
    : 'No workflow reviews pull requests, so nothing gates them. Run `review-swarm init`.';
}

function faultsOf({ path, role, lacks, filtered, events }: GateWorkflow): string[] {
  const wanted = lacks.map((name) => `\`${name}: write\``).join(' and ');
  return [
    role !== 'other' && lacks.length > 0 && `${path} may not be able to post. Add ${wanted} to its permissions.`,
    events.includes('issue_comment') &&
      !events.includes('pull_request_review_comment') &&
      `${path} does not answer a reply to an inline comment. Copy the current review-swarm-follow-up.yml over it.`,
    filtered &&
      `${path} passes over some paths, so a change to those waits for its status for ever. Remove the filter.`,
  ].filter((fault) => fault !== false);
}

export async function checkOwners(setup: Setup): Promise<string> {
  const { repo, work } = await given(setup.commits());
  const found = [...(await readFiles(repo, work, CODE_OWNERS))]
    .filter(([, lines]) => lines !== 'absent')
    .map(([path, lines]) => [path, typeof lines === 'object' ? lines : []] as const);
  const extended = (await setup.settings().catch(() => null))?.extended.map((each) => each.file) ?? [];
  const { file, missing } = judgeOwners(new Map(found), (await readWorkflows(setup)).workflows, extended);
  if (missing.length === 0) return `${file} guards the gate, if the branch's rules require a review from code owners`;
  const cure = `Add this to the end of ${file}, with your team or @LOGIN, and require a review from code owners:`;
  throw new UserError([`A pull request can edit the gate with no owner's review. ${cure}`, ...missing].join('\n'));
}

async function readWorkflows({
  commits,
}: Setup): Promise<{ paths: string[]; workflows: GateWorkflow[]; texts: Map<string, string> }> {
  const { repo, work } = await commits();
  const paths = [...(await readTree(repo, work)).keys()].filter(isWorkflowPath);
  const files = [...(await readFiles(repo, work, paths))];
  const texts = new Map(files.map(([path, lines]) => [path, typeof lines === 'object' ? lines.join('\n') : '']));
  return { paths, workflows: [...texts].flatMap(([path, text]) => readGateWorkflow(path, text) ?? []), texts };
}
