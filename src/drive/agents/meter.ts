import type { Model, Usage } from '../../models/index.js';

/** Counts what one attempt spends on models. When the run's budget is used up, it aborts the attempt's signal. */
export interface Meter {
  /** The same model, with each request held to the budget and counted. */
  watch(model: Model): Model;
  /** Call it before starting a program that calls `model` by itself. It rejects if `prompt` does not fit the budget. */
  admit(model: string, prompt: string): Promise<ProgramMeter>;
  /** The same, for a program that does not report its usage. */
  admitUncounted(): Promise<void>;
}

export interface ProgramMeter {
  /** Takes all that the program has used since it started. */
  count(total: Usage): void;
  /** Call it when the program is about to make another request. */
  stopIfSpent(): void;
}
