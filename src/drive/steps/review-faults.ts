import { type Model, waitingForOutages } from '../../models/index.js';
import { type Plan, type Report, runReview } from '../../review/index.js';
import { blameFullDisk } from '../../sandbox/index.js';
import { Outage, type OutsideFault, registryFaultIn, secondsToWait, waitOut } from '../../system/index.js';
import { modelPatience } from '../agents/open-model.js';
import type { StepAttempt } from './step-type.js';

/**
 * Runs a review, and waits out an outage of its models, or of the registry that its proofs install from. If a fault
 * keeps it from passing, it rejects with an `OutsideFault`: a blocker that could not be challenged must not cost a round.
 */
export function reviewThroughFaults(attempt: StepAttempt, makePlan: () => Promise<Plan>): Promise<Report> {
  const { context, sandbox, meter, log, signal } = attempt;
  const patience = modelPatience({ env: context.env, log, signal });
  return waitOut({ ...patience, seconds: secondsToWait('registry', context.env) }, async () => {
    const faults: OutsideFault[] = [];
    const onFault = (fault: OutsideFault): void => void faults.push(fault);
    const plan = withModels(await makePlan(), (model) =>
      meter.watch(waitingForOutages(model, { ...patience, onFault })),
    );
    const report = await runReview(plan)
      .catch((error: unknown) => Promise.reject(faults[0] ?? error))
      .finally(() => plan.stop.abort());
    if (report.verdict === 'passed') return report;
    if (faults[0]) throw faults[0];

    const errors = report.lenses.flatMap(({ error }) => error ?? []);
    if (errors.length > 0) await blameFullDisk([sandbox.workspace, context.runDir], errors.join('\n'));
    // Other errors may quote tests, which have no network.
    const said = registryFaultIn(errors.filter((error) => /Preparation ".*" failed/.test(error)).join('\n'));
    if (said === null) return report;
    throw new Outage(
      `The review's preparation needs a server that is out of reach or out of order (${said}).`,
      "Check that server's address and the network.",
    );
  });
}

/** A review tells its models apart by identity, so each is replaced by the same one throughout. */
function withModels(plan: Plan, replace: (model: Model) => Model): Plan {
  const replaced = new Map<Model, Model>();
  const swap = (model: Model): Model => {
    const other = replaced.get(model) ?? replace(model);
    replaced.set(model, other);
    return other;
  };
  const lenses = plan.lenses.map((lens) => ({
    ...lens,
    model: lens.model && swap(lens.model),
    challenger: lens.challenger && swap(lens.challenger),
    inPlay: lens.inPlay.map(swap),
  }));
  return { ...plan, lenses };
}
