import type { AnnotationProperties } from '@actions/core';
import { type Finding, type Severity, severities } from '../../probes/finding.js';
import { plainLine, plainText } from '../../report/sanitise/plain-text.js';
import type { Report } from '../../review/report.js';
import { clip } from '../../system/words.js';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  message: string;
  properties: AnnotationProperties;
}

/** A runner keeps ten of each level. The verdict needs one error, and the run's own warnings need room. */
const LEVELS: Record<Severity, { level: Annotation['level']; most: number }> = {
  blocker: { level: 'error', most: 9 },
  concern: { level: 'warning', most: 8 },
  note: { level: 'notice', most: 10 },
};

/** Blockers first. */
export function chooseAnnotations(report: Report): Annotation[] {
  const findings = report.lenses.flatMap((lens) => lens.findings);
  return severities.flatMap((severity) => {
    const { level, most } = LEVELS[severity];
    const chosen = findings.filter((finding) => finding.severity === severity).slice(0, most);
    return chosen.map((finding) => ({
      level,
      message: clip(plainText(finding.body.trim() || finding.title), 4000),
      properties: { title: clip(plainLine(`${finding.rule}: ${finding.title}`), 255), ...placeOf(finding) },
    }));
  });
}

/** GitHub counts an annotation's lines in the head, where a line of the base is some other line. */
function placeOf({ path, line, endLine, side }: Finding): AnnotationProperties {
  if (path === null || side !== 'head' || plainLine(path) !== path) return {};
  return line === null ? { file: path } : { file: path, startLine: line, endLine: endLine ?? line };
}
