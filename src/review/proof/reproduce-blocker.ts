import * as z from 'zod/mini';
import { type Judgement, ModelError, type Share, extractJson } from '../../models/index.js';
import type { Finding, Proof } from '../../probes/index.js';
import { clip, clipStart, messageOf } from '../../system/index.js';
import { describeFinding } from '../dossier/instructions.js';
import { quoted, sections } from '../dossier/layout.js';
import type { ModelSession } from '../lens/model-session.js';
import { lenient } from '../lens/parse-answer.js';
import { isSameFault } from '../same-fault.js';
import type { Prover } from './prover.js';
import { type Reproduction, judgeReproduction, problemWith } from './reproduction.js';

const replySchema = z.object({
  command: z.nullable(z.string()),
  files: z.optional(z.nullable(z.record(z.string(), z.string()))),
  behaviour: lenient(z.boolean(), true),
});

const REPLY_FORM = `{"files": {<a path>: <the file's whole text>}, "command": <one bash command>}`;

const PROVE_TASK = `Write the smallest test that shows this harm by running the code. Make it one that the author can keep: a new file, in the style of the project's own tests. It must assert the behaviour that is right, so that it fails only because of this fault. That the change does something different from before, on purpose, is no fault. A command that only reads or searches the source shows nothing.

A program then writes your files into a fresh sandbox, which has the dependencies and no network, and runs your command at the root. It counts only if the command fails at the head, and passes at the base or with the finding's suggestion applied. You may not replace any file that is not a test.

End with a reply that calls no tool and holds one JSON object:

${REPLY_FORM}

If you cannot make it happen, reply {"command": null}. If the finding is not about what the code does when it runs, such as one about layering, history or wording, reply {"command": null, "behaviour": false}.`;

export interface Attempt {
  proof: Proof;
  /** Whether it is a claim about behaviour that had its chance to be shown, and was not. */
  isUnproved: boolean;
}

/** A fault that another lens has reproduced is not reproduced again. */
export async function reproduceOnce(
  session: ModelSession,
  prover: Prover,
  blocker: Finding,
  { dossierText, share }: { dossierText: string; share: Share },
): Promise<Attempt> {
  const { review, lens } = session;
  if (blocker.path === null) return notTried('It is about the description, not the code.', false);
  // This also reaches those that are begun while it waits.
  for (const begun of review.reproductions) {
    if (begun.lens === lens.name || !isSameFault(begun.blocker, blocker)) continue;
    const proof = await begun.proof;
    const verified = begun.blocker.suggestion === blocker.suggestion ? proof.verified : undefined;
    if (proof.status === 'reproduced') return { proof: { ...proof, verified }, isUnproved: false };
  }
  const own = share.split(1);
  const attempt = reproduce(session, prover, blocker, dossierText, own).finally(() => own.close());
  review.reproductions.push({ lens: lens.name, blocker, proof: attempt.then(({ proof }) => proof) });
  return attempt;
}

/** A model gets a second try, with what its first one printed. A failure of the model or the sandbox leaves the blocker standing. */
async function reproduce(
  session: ModelSession,
  prover: Prover,
  blocker: Finding,
  shared: string,
  share: Share,
): Promise<Attempt> {
  const { review } = session;
  const mask = (text: string): Promise<string> => review.redactor.text(text);
  let first: { reply: string; attempt: Attempt | null } | undefined;

  async function attemptOf(reply: z.infer<typeof replySchema>): Promise<Attempt> {
    if (!reply.command?.trim()) {
      const why = reply.behaviour ? 'The model found no way to make it happen.' : 'It is not about behaviour.';
      return first?.attempt ?? notTried(why, reply.behaviour);
    }
    // It is masked first, so that what is shown is what ran.
    const files = Object.entries(reply.files ?? {}).map(async ([path, text]) => [
      await mask(path.replace(/^\.\//, '')),
      await mask(text),
    ]);
    const given: Reproduction = {
      command: await mask(reply.command),
      files: Object.fromEntries(await Promise.all(files)),
    };
    const problem = await problemWith(review, given);
    if (problem !== null)
      return {
        proof: { ...notTried(`It was not run, because ${problem}.`, true).proof, status: 'not-reproduced' },
        isUnproved: true,
      };
    const proof = await judgeReproduction(review, prover, blocker, given);
    return { proof, isUnproved: proof.status !== 'reproduced' };
  }

  async function judge(text: string): Promise<Judgement<Attempt>> {
    const reply = replySchema.safeParse(extractJson(text, (value) => replySchema.safeParse(value).success).at(-1)).data;
    if (first?.attempt && (!reply || first.reply === JSON.stringify(reply))) return { accept: first.attempt };
    if (!reply && first) throw new ModelError('The model gave no usable answer in two tries.');
    const attempt = reply ? await attemptOf(reply) : null;
    if (attempt && (first || attempt.proof.status !== 'not-reproduced')) return { accept: attempt };
    first = { reply: JSON.stringify(reply), attempt };
    const { reason = 'It holds no such JSON object.', output = '' } = attempt?.proof ?? {};
    return {
      retry: sections(
        `That does not count. ${reason}`,
        output !== '' && quoted(output),
        `Answer once more, or with {"command": null}:\n\n${REPLY_FORM}`,
      ),
    };
  }

  try {
    // There is no point in paying for a test that cannot be run.
    await prover.shared('tests', 'head').sandbox();
    if (prover.leftMs <= 0) return notTried('`prove.minutes` had run out.', false);
    const task = await taskOf(blocker, session.lens.name, prover);
    return await session.converse(session.model, { role: 'prove', shared, task, share }, () => judge);
  } catch (error) {
    return first?.attempt ?? notTried(gistOf(await mask(messageOf(error))), false);
  }
}

function notTried(reason: string, isUnproved: boolean): Attempt {
  return { proof: { status: 'not-tried', command: null, files: {}, output: '', reason }, isUnproved };
}

async function taskOf(blocker: Finding, lens: string, prover: Prover): Promise<string> {
  const { suite, hasTests } = await prover.setup('head');
  return sections(
    `# Your task: reproduce a blocker from the ${lens} lens`,
    describeFinding({ ...blocker, body: clip(blocker.body, 3000) }),
    `It quotes:\n${quoted(blocker.quote)}`,
    blocker.suggestion !== null && `It suggests this in their place:\n${quoted(clip(blocker.suggestion, 3000))}`,
    hasTests && `The project's tests run with:\n${quoted(suite.command)}`,
    PROVE_TASK,
  );
}

/** An error opens with what failed, and the output that follows ends with why. */
function gistOf(message: string): string {
  const [first = '', ...rest] = message.split('\n');
  return [clip(first, 400), clipStart(rest.join('\n'), 600)].join('\n').trim();
}
