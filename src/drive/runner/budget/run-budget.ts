import { type Config, loadSettings } from '../../../config/index.js';
import { Budget, type Usage } from '../../../models/index.js';
import { priceOf } from '../../../review/index.js';
import { messageOf } from '../../../system/index.js';
import type { Journal } from '../../journal/journal.js';
import { spentBy } from '../../journal/spending.js';
import type { DriveProject } from '../../project/project.js';

/** The tokens that all the steps of a run share. */
export interface RunBudget {
  tokens: Budget;
  /** Charges it at once, and resolves when it is in the journal. Null is a program that reports no usage. */
  record(step: string, used: { model: string; usage: Usage } | null): Promise<void>;
}

/** It starts from what the journal shows as spent and granted. */
export function openRunBudget({ repo, onWarning }: DriveProject, journal: Journal): RunBudget {
  const { spending, base } = journal.state;
  const tokens = new Budget(spending.budget?.limit ?? Infinity);
  const earlier = spentBy(spending);
  if (earlier) tokens.charge(earlier.usage);

  let prices: Promise<Config['prices']> | undefined;
  const readPrices = (): Promise<Config['prices']> =>
    loadSettings({ repo, baseTip: base, head: base }).then(
      ({ config }) => config.prices,
      (error: unknown) => {
        onWarning(`No cost is shown, because the config's \`prices\` cannot be read. ${messageOf(error)}`);
        return [];
      },
    );

  return {
    tokens,
    async record(step, used) {
      if (used) tokens.charge(used.usage);
      const cost = used && priceOf(new Map([[used.model, used.usage]]), await (prices ??= readPrices()));
      await journal.append({ type: 'spent', step, model: used?.model, usage: used?.usage ?? null, cost });
    },
  };
}
