// Whether the workflows suit the config and each other. A shared config can change while they stay as they are.
import { CONFIG_TOKEN, type Config, type Settings } from '../../config/index.js';
import { lensOfRule } from '../../probes/index.js';
import { listSome } from '../../system/index.js';
import { CONFIG_TOKEN_INPUT, type GateWorkflow } from '../init/gate-workflows.js';

/** What would make a review end in an error, or be weaker in one workflow than in another. `texts` are by path. */
export function mismatches(
  workflows: readonly GateWorkflow[],
  texts: ReadonlyMap<string, string>,
  { config, extended }: Settings,
): string[] {
  const reviewing = workflows.filter(({ role }) => role !== 'other');
  const isShared = extended.some(({ file }) => !file.startsWith('./'));
  return [
    ...lensesWithNoModel(reviewing, config),
    ...weakerFollowUps(reviewing, config),
    ...(isShared ? missingConfigToken(reviewing, texts) : []),
  ];
}

function lensesWithNoModel(workflows: readonly GateWorkflow[], { lenses, rules }: Config): string[] {
  const withProbes = new Set([...rules.keys()].map(lensOfRule));
  return lenses
    .filter((lens) => !withProbes.has(lens))
    .flatMap((lens) => {
      // A job that names its lenses may leave this one to another job.
      const paths = workflows
        .filter((workflow) => !workflow.inputs.includes('lenses') && hasNoModel(workflow, lens))
        .map(({ path }) => path);
      return paths.length === 0
        ? []
        : `The ${lens} lens needs a model, so each review that runs it will be an error. Save a key and delete ` +
            `\`model: none\` in ${paths.join(', ')}, or leave the lens out of \`lenses\` in the config.`;
    });
}

function weakerFollowUps(workflows: readonly GateWorkflow[], { lenses }: Config): string[] {
  const gates = workflows.filter(({ role }) => role === 'gate');
  const modelled = lenses.filter((lens) => gates.every((gate) => !hasNoModel(gate, lens)));
  return workflows
    .filter((workflow) => workflow.role === 'follow-up' && modelled.some((lens) => hasNoModel(workflow, lens)))
    .map(
      ({ path }) =>
        `${path} says \`model: none\`, so a review that a comment starts is weaker than the gate's. Give both workflows the same \`model\`.`,
    );
}

/** A spec for the lens wins over one for all lenses, and of two alike the later wins. */
function hasNoModel({ models }: GateWorkflow, lens: string): boolean {
  const specs = models.map((each) => each.replace(/\s/g, '').toLowerCase()).filter(Boolean);
  const own = specs.findLast((each) => each.startsWith(`${lens}=`))?.slice(lens.length + 1);
  return (own ?? specs.findLast((each) => !/^[^:=]*=/.test(each))) === 'none';
}

/** Whether the shared repository is private is not known here, but one workflow with the token suggests it. */
function missingConfigToken(workflows: readonly GateWorkflow[], texts: ReadonlyMap<string, string>): string[] {
  const lacking = workflows.filter(
    ({ path, inputs }) => !inputs.includes('config-token') && !texts.get(path)?.includes(`${CONFIG_TOKEN}:`),
  );
  if (lacking.length === workflows.length) return [];
  return lacking.map(
    ({ path }) => `${path} cannot read a private shared config. Add the input \`${CONFIG_TOKEN_INPUT}\`.`,
  );
}

/** What the team may expect and will not get. Each can be a choice, so none is a warning. */
export function unusedFeatures(workflows: readonly GateWorkflow[], { imports }: Config): string[] {
  const linters = Object.keys(imports);
  return [
    linters.length > 0 &&
      !workflows.some(({ inputs }) => inputs.includes('import')) &&
      `The config names ${listSome(linters)}, but no workflow has the input \`import\`, so no linter's results are read.`,
    !workflows.some(({ events }) => events.includes('issue_comment')) &&
      'No workflow answers `/review-swarm` commands. `review-swarm init` adds one.',
  ].filter((line) => line !== false);
}
