import { Budget } from '../models/budget.js';
import { type Model, type Usage, addUsage, noUsage } from '../models/model.js';
import type { Finding } from '../probes/finding.js';
import { messageOf } from '../system/errors.js';
import { askLens } from './ask-lens.js';
import { buildDossier } from './dossier/build-dossier.js';
import { SYSTEM, taskFor } from './dossier/instructions.js';
import { finishFindings } from './finish-findings.js';
import type { Plan, PlannedLens } from './plan.js';
import type { DroppedFinding } from './report.js';
import type { Sources } from './sources.js';

/** A model's part of one lens. */
export interface Modelled {
  summary: string;
  findings: Finding[];
  dropped: DroppedFinding[];
  read: string[];
  notices: string[];
  errors: string[];
  usage: Usage;
}

export type RunModel = (lens: PlannedLens, model: Model, probed: readonly Finding[]) => Promise<Modelled>;

/** All lenses share the one dossier and the one budget. */
export async function prepareModels(plan: Plan, sources: Sources): Promise<RunModel> {
  const shared = await buildDossier(sources, plan.config.context);
  const budget = new Budget(plan.config.budget.tokens);

  return async (lens, model, probed) => {
    const progress = (text: string): void => plan.onProgress({ kind: 'lens', lens: lens.name, text });
    const read: string[] = [];
    const notices = new Set<string>();
    let usage = noUsage();
    progress(`asking ${model.name}`);
    const task = await sources.redactor.text(taskFor(lens, probed));
    const answer = await askLens(
      model,
      { system: SYSTEM, shared, task, lens: lens.name, role: 'review' },
      {
        sources,
        budget,
        signal: plan.stop.signal,
        onCall(description) {
          read.push(description);
          progress(description);
        },
        onUsage: (more) => (usage = addUsage(usage, more)),
        onNotice: (text) => notices.add(text),
      },
    );

    const dropped: DroppedFinding[] = [];
    for (const { draft, proposal, problems } of answer.findings) {
      const { title, severity } = proposal;
      if (draft === null) dropped.push({ title, severity, reason: problems[0] ?? '' });
      else for (const problem of problems) notices.add(`A citation of "${title}" was struck out: ${problem}.`);
    }
    const findings = await finishFindings(
      sources,
      answer.findings.flatMap(({ draft }) => draft ?? []),
    );
    const errors = 'failure' in answer ? [messageOf(answer.failure)] : [];
    return { summary: answer.summary, findings, dropped, read, notices: [...notices], errors, usage };
  };
}
