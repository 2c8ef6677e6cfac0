import {
  type Finding,
  type ProbeContext,
  type Severity,
  allProbes,
  allRules,
  keepToScopes,
  lensOfRule,
  patternProbe,
  severityOf,
} from '../../probes/index.js';
import { messageOf } from '../../system/index.js';
import type { PlannedLens, Review } from '../plan.js';
import type { Sources } from '../sources.js';
import { scopesOf } from '../waivers.js';
import { type Draft, finishFindings } from './finish-findings.js';

export interface ProbeResults {
  rules: string[];
  findings: Finding[];
  notices: string[];
  errors: string[];
}

/** Runs the probes and patterns of one lens that the config leaves on. One that fails does not stop the others. */
export async function runProbes(review: Review, lens: PlannedLens): Promise<ProbeResults> {
  const { repo, change, config, sources, settingsFiles } = review;
  const patterns = config.patterns.map(patternProbe);
  const active = [...allProbes, ...patterns].flatMap((probe) => {
    const isDue = lensOfRule(probe.rule) === lens.name && (!lens.unmatchedPaths || probe.ignoresLensPaths);
    const settings = isDue ? config.rules.get(probe.rule) : undefined;
    return settings ? { probe, ...settings } : [];
  });
  const results = await Promise.all(
    active.map(async ({ probe, severity, isSeverityNamed = false, options }) => {
      const { rule } = probe;
      const notices: string[] = [];
      try {
        const context: ProbeContext = {
          change,
          repo,
          declared: config,
          severity,
          isSeverityNamed,
          defaultSeverityOf: (name) => [...allRules, ...patterns].find((each) => each.rule === name)?.severity,
          scopeOf: scopesOf(config, rule),
          settingsFiles,
          hasNumber: (number) => hasNumber(sources, number, severity),
          notice: (text) => notices.push(text),
        };
        const hits = keepToScopes(context, await probe.run(context, options));
        const drafts = hits.map((hit): Draft => ({ ...hit, rule, severity: severityOf(hit, severity) }));
        return { findings: await finishFindings(sources, drafts), notices, errors: [] };
      } catch (error) {
        return { findings: [], notices, errors: [`${rule} could not be checked: ${messageOf(error)}`] };
      }
    }),
  );
  return {
    rules: active.map(({ probe }) => probe.rule),
    findings: results.flatMap(({ findings }) => findings),
    notices: [...new Set(results.flatMap(({ notices }) => notices))],
    errors: results.flatMap(({ errors }) => errors),
  };
}

/** Git alone cannot say no: it knows nothing of issues. A rule that blocks must not pass because GitHub is down. */
async function hasNumber(sources: Sources, number: number, severity: Severity): Promise<boolean | null> {
  if (!sources.lookUp) return null;
  const exists = sources.discussion(number).then(Boolean);
  return severity === 'blocker' ? exists : exists.catch(() => null);
}
