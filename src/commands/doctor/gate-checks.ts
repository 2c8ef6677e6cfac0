import { CONFIG_FILE } from '../../config/find-files.js';
import { readFiles, readTree } from '../../git/read-tree.js';
import { UserError } from '../../system/errors.js';
import {
  type GateWorkflow,
  REPLACE_PLACEHOLDER,
  WORKFLOW_FOLDER,
  isWorkflowPath,
  readGateWorkflow,
} from '../init/read-gate-workflow.js';
import { hasOwner } from './has-owner.js';
import { type Patient, given } from './patient.js';

/** GitHub reads the first that exists. */
const CODE_OWNERS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export async function checkWorkflow(patient: Patient): Promise<string> {
  const { repo, head } = await given(patient.commits());
  const { paths, workflows } = await readWorkflows(patient);
  const gates = workflows.filter(({ role }) => role === 'gate');
  if (gates.length === 0) {
    const ours = paths.find((path) => /\/review-swarm\.ya?ml$/.test(path));
    throw new UserError(
      ours
        ? `${ours} is not valid YAML, or does not run the Action on pull_request. Mend it, or delete it and run \`review-swarm init\`.`
        : 'No workflow reviews pull requests, so nothing gates them. Run `review-swarm init`.',
    );
  }
  const committed = await readTree(repo, head);
  const placeholders = workflows.filter(({ placeholder }) => placeholder).map(({ path }) => path);
  const faults = [
    ...(placeholders.length > 0 ? [`${REPLACE_PLACEHOLDER} ${placeholders.join(', ')}.`] : []),
    ...workflows.flatMap(faultsOf),
    ...gates.flatMap(({ path }) => (committed.has(path) ? [] : `${path} is not committed. Commit and merge it.`)),
  ];
  if (faults.length > 0) throw new UserError(faults.join('\n'));
  return `${gates.map(({ path }) => path).join(', ')} (its secret and the required status are not checked)`;
}

function faultsOf({ path, role, lacks, filtered }: GateWorkflow): string[] {
  const wanted = lacks.map((name) => `\`${name}: write\``).join(' and ');
  return [
    role !== 'other' && lacks.length > 0 && `${path} may not be able to post. Add ${wanted} to its permissions.`,
    filtered &&
      `${path} passes over some paths, so a change to those waits for its status for ever. Remove the filter.`,
  ].filter((fault) => fault !== false);
}

/** Any workflow can set the status, so a new one needs an owner too, as does the file that names the owners. */
export async function checkOwners(patient: Patient): Promise<string> {
  const { repo, work } = await given(patient.commits());
  const [file, lines] = [...(await readFiles(repo, work, CODE_OWNERS))].find(([, text]) => text !== 'absent') ?? [];
  const rules = typeof lines === 'object' ? lines : [];
  const { workflows } = await readWorkflows(patient);
  const guarded = {
    '/.github/workflows/': [`${WORKFLOW_FOLDER}/any.yml`, ...workflows.map(({ path }) => path)],
    '/.review-swarm/': [CONFIG_FILE],
    [`/${file ?? CODE_OWNERS[0]}`]: [file ?? ''],
  };
  const open = Object.entries(guarded).filter(([, paths]) => !paths.every((path) => path && hasOwner(rules, path)));
  if (open.length === 0) return `${file} guards the gate, if the branch's rules require a review from code owners`;
  throw new UserError(
    [
      `A pull request can edit the gate with no owner's review. Add this to the end of ${file ?? CODE_OWNERS[0]}, and require a review from code owners:`,
      ...open.map(([pattern]) => `${pattern} @YOUR-TEAM`),
    ].join('\n'),
  );
}

async function readWorkflows({ commits }: Patient): Promise<{ paths: string[]; workflows: GateWorkflow[] }> {
  const { repo, work } = await commits();
  const paths = [...(await readTree(repo, work)).keys()].filter(isWorkflowPath);
  const workflows = [...(await readFiles(repo, work, paths))].flatMap(
    ([path, lines]) => (typeof lines === 'object' && readGateWorkflow(path, lines.join('\n'))) || [],
  );
  return { paths, workflows };
}
