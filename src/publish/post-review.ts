import { randomUUID } from 'node:crypto';
import type { Settings } from '../config/index.js';
import { SET_A_TOKEN } from '../github/index.js';
import {
  type LensResult,
  type Memory,
  type Report,
  type ReviewRequest,
  concluded,
  lensVerdict,
  mayLeaveOutLenses,
  planReview,
  runReview,
} from '../review/index.js';
import { UserError, createRedactor, messageOf } from '../system/index.js';
import { type Destination, isLocal } from './destination.js';
import type { Sharing } from './inline/share-review.js';
import { catchUp } from './memory/catch-up.js';
import { readMaskedMemory, readMemory } from './memory/read-memory.js';
import { Publisher } from './publisher.js';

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
    await publisher.abandon(await redactor.text(messageOf(error)), request.signal.aborted);
    throw error;
  } finally {
    if (publisher.denied.length > 0 && !destination.mayBeReadOnly) onWarning(deniedWarning(publisher.denied));
  }
}

async function reviewAndPublish(publisher: Publisher, to: Destination, request: ReviewRequest): Promise<Report> {
  const whole = request.lenses === undefined && request.configFile === undefined && !mayLeaveOutLenses(request);
  const scope = { complete: whole, lenses: request.lenses ?? [] };
  // Planning can be slow or fail. A run of the whole gate sets its pending status as soon as it knows which status that
  // is, so that no earlier pass stands meanwhile. A laptop's is the same under any config.
  await (isLocal(to) ? publisher.announce(scope) : publisher.begin(scope));
  const onSettings = async ({ config }: Settings): Promise<Memory> => {
    publisher.follow(config);
    if (whole && !isLocal(to)) await publisher.announce(scope);
    publisher.memory = await readMemory(to);
    return publisher.memory;
  };
  const plan = await planReview({ ...request, onSettings });
  if (whole && !plan.complete) throw new Error("The plan leaves out a lens of the base's config.");
  const lenses = plan.lenses.map((lens) => lens.name);
  const shared = publisher.style !== 'folded' && plan.config.lenses.some((name) => !lenses.includes(name));
  if (!whole) await publisher.announce({ complete: plan.complete, lenses, shared });

  let report = await runReview(plan);
  report = { ...report, notices: [...report.notices, ...(to.notices ?? [])] };
  if (to.approval === 'awaited') report = awaitApproval(report);
  try {
    // The first reading gave the warnings.
    const now = await readMaskedMemory({ ...to, onWarning: () => undefined }, plan.redactor, plan.config.dismiss);
    report = catchUp(report, publisher.memory, now, plan.config.waivers);
    await publisher.publish(report, shared ? sharingOf(request, plan.config.lenses) : undefined);
  } catch (error) {
    throw error instanceof UserError ? new NotPosted(error, report) : error;
  }
  return report;
}

function sharingOf(request: ReviewRequest, gate: readonly string[]): Sharing {
  const onWait = (lenses: string[]): void =>
    request.onProgress({
      kind: 'step',
      text: `Waiting for any run of ${lenses.join(', ')}, to post one review together`,
    });
  return { run: randomUUID(), gate, signal: request.signal, onWait };
}

function deniedWarning(permissions: readonly string[]): string {
  const names = permissions.map((permission) => `\`${permission}\``).join(' and ');
  return (
    `The token lacks ${names}, so what needs that was not posted. Grant it, in a workflow under \`permissions:\`. ` +
    'A pull request from a fork gets a read-only token whatever the workflow asks for.'
  );
}

const AWAITED = "It is waiting for a maintainer's `/review-swarm review`.";

/** Teams merge on a comment's words, so a review that has had its probes alone must not say that it passed. */
function awaitApproval(report: Report): Report {
  const lenses = report.lenses.map((lens): LensResult => {
    // A lens with no probes says that it needs a model, which is what it waits for.
    const error = lens.error !== null && lens.probes.length > 0 ? `${AWAITED}\n\n${lens.error}` : AWAITED;
    return { ...lens, error, verdict: lensVerdict(lens.findings, error) };
  });
  return { ...report, ...concluded(lenses) };
}
