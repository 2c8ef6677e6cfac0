import * as z from 'zod/mini';
import { clip, listSome, parseJson, plural } from '../../../system/index.js';
import { isUnder, tidyScope } from '../../guard/scope.js';
import type { Frozen } from '../../journal/frozen.js';
import { type Keys, required } from '../../schema/keys.js';
import type { CommonStep } from '../../schema/workflow.js';
import { fillText } from '../../templates/fill-templates.js';
import { TEXT, objectWith } from '../template-names.js';
import { APPROVAL } from '../ask.js';
import { type StepType, failed, succeeded, withoutPreparations } from '../step-type.js';
import { frozenBefore, retiredIn } from './hold-frozen.js';
import { oneTemplate } from './test-command.js';

export const MOST_OFFERS = 20;

interface ThawStep extends CommonStep {
  offers: string;
}

const KEYS = {
  offers: required('A template whose value is a list of `{ title, file, why }`. Each is one question', oneTemplate),
} satisfies Keys;

const offerSchema = z.looseObject({ title: z.string(), file: z.string(), why: z.optional(z.string()) });
type Offer = z.infer<typeof offerSchema>;

/** It changes no file. A step that `retires` a thawed file has the runner delete it, once its tests fail. */
export const thawStep: StepType<ThawStep> = {
  description: 'Asks a person, file by file, whether frozen tests may go. Only a plain yes allows it',
  keys: KEYS,

  read(at, common, { uses }) {
    const offers = KEYS.offers.read(at.get('offers'));
    uses.texts.push(at.get('offers'));
    if (common.forEach) at.get('forEach').report('A `thaw` step goes through its "offers" by itself. Remove this.');
    return offers === undefined ? null : { ...withoutPreparations(at, common), offers };
  },

  traits: () => ({
    changes: 'none',
    waitsForPerson: true,
    json: objectWith({ approved: { type: 'array' }, decisions: { type: 'array', items: TEXT } }),
  }),

  async perform(attempt) {
    const { step, state, values, log } = attempt;
    const listed = z.array(offerSchema).safeParse(parseJson(fillText(step.offers, values))).data;
    if (!listed || listed.length > MOST_OFFERS)
      return failed(
        `${step.offers} must be a list of at most ${MOST_OFFERS} objects, each with a "title" and a "file".`,
      );
    const offers = listed.map((offer) => ({ ...offer, file: tidyScope(offer.file.trim()) }));
    const frozen = frozenBefore(attempt);
    const retired = await retiredIn(attempt.context, attempt.start);
    const approved: Offer[] = [];
    const decisions: string[] = [];
    for (const offer of offers) {
      const { title, file } = offer;
      if (retired.includes(file)) {
        decisions.push(`Approved and removed earlier: ${title}`);
        continue;
      }
      const problem = whyNotAsk(offer, offers, frozen);
      if (problem !== null) {
        decisions.push(`Not asked: ${title} (${problem})`);
        continue;
      }
      const given = state.answers.find(({ question }) => question.startsWith(opening(file)));
      if (!given) return { ...succeeded(''), stop: { status: 'parked', reason: questionOn(offer, frozen) } };
      const isYes = APPROVAL.test(given.answer.trim());
      if (isYes) approved.push(offer);
      decisions.push(
        `${isYes ? 'Approved' : 'Declined'}: ${title} (${given.by} answered "${clip(given.answer.trim(), 200)}")`,
      );
    }
    const said = decisions.join('\n') || 'There is nothing to ask.';
    log(`${said}\n`);
    const thawed = [...retired, ...approved.map(({ file }) => file)];
    return { ...succeeded(said), json: { approved, decisions }, thawed };
  },
};

function testsIn(path: string, frozen: readonly Frozen[]): string[] {
  return frozen.flatMap(({ passed }) =>
    passed.flatMap(({ name, file }) => (file && isUnder(file, [path]) ? name : [])),
  );
}

/** A yes must release the tests of that one offer, and no others. */
function whyNotAsk(offer: Offer, offers: readonly Offer[], frozen: readonly Frozen[]): string | null {
  const { file } = offer;
  const holder = frozen.find(({ paths }) => isUnder(file, paths));
  if (!holder || testsIn(file, frozen).length === 0) return `${file} holds no frozen test`;
  if (offers.some((other) => other !== offer && (isUnder(other.file, [file]) || isUnder(file, [other.file]))))
    return `${file} is offered for something else too`;
  const all = holder.paths.flatMap((path) => testsIn(path, frozen));
  return all.length > testsIn(file, frozen).length ? null : `${file} holds all the frozen tests`;
}

const opening = (file: string): string => `May the behaviour that ${file} pins be removed?\n`;

/** The runner names the tests itself, since the offer may be an agent's words. */
function questionOn({ title, file, why }: Offer, frozen: readonly Frozen[]): string {
  const tests = testsIn(file, frozen).map((name) => name.replace(file, '').replace(/^[\s:›>]+/, ''));
  return [
    opening(file),
    clip([title, why].filter(Boolean).join('\n'), 2000),
    `\nThat would delete ${plural(tests.length, 'test')}: ${listSome(tests, 30)}. All other frozen tests must still pass.`,
    '\nAnswer "yes" to remove it, or "no" to keep it. The run goes on either way, so do not cancel it to say no.',
  ].join('\n');
}
