import type { Config } from '../config/config.js';
import { isUnread } from '../git/describe-file.js';
import { noUsage } from '../models/model.js';
import type { Finding } from '../probes/finding.js';
import { messageOf } from '../system/errors.js';
import { clip, listSome } from '../system/words.js';
import { mostSevereFirst } from './finish-findings.js';
import type { Plan, PlannedLens } from './plan.js';
import type { LensResult } from './report.js';
import type { Modelled, RunModel } from './run-model.js';
import { runProbes } from './run-probes.js';
import type { Sources } from './sources.js';
import { lensVerdict } from './verdict.js';

const NO_MODEL: Modelled = {
  summary: '',
  findings: [],
  dropped: [],
  read: [],
  notices: [],
  errors: [],
  usage: noUsage(),
};

/** The probes, then the model. Whatever goes wrong becomes the lens's `error`. */
export async function runLens(plan: Plan, sources: Sources, lens: PlannedLens, ask: RunModel): Promise<LensResult> {
  const startedAt = Date.now();
  const empty = plan.change.files.length === 0;
  const model = empty ? null : lens.model;
  plan.onProgress({ kind: 'lens', lens: lens.name, text: 'running the probes' });
  const probed = empty ? { ...NO_MODEL, rules: [] } : await runProbes(plan, sources, lens.name);
  const modelled = model
    ? await ask(lens, model, probed.findings).catch((error: unknown) => ({ ...NO_MODEL, errors: [messageOf(error)] }))
    : NO_MODEL;

  const mask = (text: string): Promise<string> => sources.redactor.text(text);
  const maskAll = (texts: string[]): Promise<string[]> => Promise.all(texts.map(mask));
  const errors = empty ? [] : [...gapsIn(plan, lens, probed.rules), ...probed.errors, ...modelled.errors];
  const error = errors.length === 0 ? null : await mask([...new Set(errors)].join('\n\n'));
  const findings = mostSevereFirst([...probed.findings, ...modelled.findings].map((each) => waive(each, plan.config)));
  return {
    name: lens.name,
    verdict: lensVerdict(findings, error),
    model: model?.name ?? null,
    error,
    summary: await mask(modelled.summary),
    findings,
    dropped: await Promise.all(
      modelled.dropped.map(async (each) => ({
        ...each,
        title: await mask(each.title),
        reason: await mask(each.reason),
      })),
    ),
    probes: probed.rules,
    read: (await maskAll(modelled.read)).map((call) => clip(call, 300)),
    notices: await maskAll([...probed.notices, ...modelled.notices]),
    usage: modelled.usage,
    durationMs: Date.now() - startedAt,
  };
}

/** What keeps a lens from passing even if it finds nothing. */
function gapsIn({ repo, change }: Plan, lens: PlannedLens, probes: readonly string[]): string[] {
  const unread = change.files.filter(isUnread).map((file) => `${file.path} (${file.skipped})`);
  return [
    unread.length > 0 &&
      `Not every changed file could be read: ${listSome(unread)}. Fetch or mend it, or if it is not to be ` +
        "reviewed, add it to `ignore` in the base branch's config.",
    lens.name === 'history' && repo.historyGap,
    lens.model === null &&
      probes.length === 0 &&
      `The ${lens.name} lens has no probes and no model, so it checked nothing. Set ANTHROPIC_API_KEY or ` +
        'OPENAI_API_KEY, name a model with --model, or leave the lens out with --lens.',
  ].filter((gap) => typeof gap === 'string');
}

function waive(finding: Finding, { waivers }: Config): Finding {
  const waiver = waivers.find(({ id }) => id === finding.id);
  if (!waiver) return finding;
  return { ...finding, severity: 'note', body: `Waived in the config: ${waiver.reason}\n\n${finding.body}` };
}
