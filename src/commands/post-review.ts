import { awaitApproval } from '../github/await-approval.js';
import { SET_A_TOKEN } from '../github/explain-failure.js';
import { catchUp } from '../github/memory/catch-up.js';
import { readMemory } from '../github/memory/read-memory.js';
import { type Destination, Publisher } from '../github/publisher.js';
import type { Plan } from '../review/plan.js';
import type { Report } from '../review/report.js';
import { runReview } from '../review/run-review.js';
import { UserError, messageOf } from '../system/errors.js';
import { createRedactor } from '../system/redact.js';
import { type ReviewRequest, planReview } from './plan-review.js';

/** The review finished, but GitHub would not take the result. The caller can still show `report`. */
export class NotPosted extends UserError {
  constructor(
    cause: UserError,
    readonly report: Report,
  ) {
    super(`The review finished, but its result was not posted. ${cause.message}`, { cause });
  }
}

/** Reviews, and says so on GitHub before and after. Whatever ends the run, what it announced gets a final state. */
export async function postReview(destination: Destination, request: ReviewRequest): Promise<Report> {
  const { github, onWarning } = destination;
  if (!github.token) throw new UserError(`Posting a review takes a GitHub token, and none was found: ${SET_A_TOKEN}.`);
  const publisher = new Publisher(destination);
  try {
    return await reviewAndPublish(publisher, destination, request);
  } catch (error) {
    const redactor = createRedactor({ ...request.env, REVIEW_SWARM_GITHUB_TOKEN: github.token });
    await publisher.abandon(await redactor.text(messageOf(error)));
    throw error;
  } finally {
    if (publisher.denied.length > 0) onWarning(deniedWarning(publisher.denied));
  }
}

async function reviewAndPublish(publisher: Publisher, to: Destination, request: ReviewRequest): Promise<Report> {
  // Planning fetches, which can be slow or fail, so a run that chose nothing claims the gate before it.
  const whole = request.lenses === undefined && request.configFile === undefined;
  await publisher.announce({ complete: whole, lenses: request.lenses ?? [] });
  publisher.memory = await readMemory(to);
  const plan = await planReview({ ...request, memory: publisher.memory });
  if (whole && !plan.complete) throw new Error("The plan leaves out a lens of the base's config.");
  if (!whole) await publisher.announce({ complete: plan.complete, lenses: plan.lenses.map((lens) => lens.name) });

  let report = await runReview(plan);
  if (to.approval === 'awaited') report = awaitApproval(report);
  try {
    report = await caughtUp(report, publisher, to, plan);
    await publisher.publish(report);
  } catch (error) {
    throw error instanceof UserError ? new NotPosted(error, report) : error;
  }
  return report;
}

/** A review takes minutes, in which another run can find a blocker, and a maintainer can dismiss one. */
async function caughtUp(report: Report, publisher: Publisher, to: Destination, plan: Plan): Promise<Report> {
  // The first reading gave the warnings.
  const { earlier, dismissals } = await readMemory({ ...to, onWarning: () => undefined });
  const masked = dismissals.map(async (each) => ({ ...each, reason: await plan.redactor.text(each.reason) }));
  return catchUp(report, publisher.memory, { earlier, dismissals: await Promise.all(masked) }, plan.config.waivers);
}

function deniedWarning(permissions: readonly string[]): string {
  const names = permissions.map((permission) => `\`${permission}\``).join(' and ');
  return (
    `The token lacks ${names}, so what needs that was not posted. Grant it, in a workflow under \`permissions:\`. ` +
    'A pull request from a fork gets a read-only token whatever the workflow asks for.'
  );
}
