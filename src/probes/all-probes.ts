import { falseReference } from './history/false-reference/false-reference.js';
import { hotspot } from './history/hotspot.js';
import { missedCompanion } from './history/missed-companion.js';
import { reintroducesRevert } from './history/reintroduces-revert/reintroduces-revert.js';
import { undoesFix } from './history/undoes-fix/undoes-fix.js';
import { complexity } from './maintainability/complexity.js';
import { conflictMarker } from './maintainability/conflict-marker.js';
import { lostExecBit } from './maintainability/lost-exec-bit.js';
import { secret } from './maintainability/secret/secret.js';
import { staleReference } from './maintainability/stale-reference.js';
import { swallowedError } from './maintainability/swallowed-error/swallowed-error.js';
import { weakenedCheck } from './maintainability/weakened-check/weakened-check.js';
import { weakenedTest } from './maintainability/weakened-test/weakened-test.js';
import type { Probe, Rule } from './probe.js';
import { proofRules } from './proof-rules.js';
import { boundary } from './structure/boundary.js';
import { breakingChange } from './structure/breaking-change/breaking-change.js';
import { brokenImport } from './structure/broken-import/broken-import.js';
import { duplicate } from './structure/duplicate/duplicate.js';
import { fileSize } from './structure/file-size.js';
import { gateEdit } from './structure/gate-edit/gate-edit.js';
import { generatedEdit } from './structure/generated-edit.js';
import { importCycle } from './structure/import-cycle.js';
import { staleLockfile } from './structure/stale-lockfile/stale-lockfile.js';

export const allProbes: readonly Probe[] = [
  reintroducesRevert,
  undoesFix,
  missedCompanion,
  falseReference,
  hotspot,
  boundary,
  brokenImport,
  breakingChange,
  staleLockfile,
  importCycle,
  duplicate,
  fileSize,
  generatedEdit,
  gateEdit,
  swallowedError,
  weakenedTest,
  weakenedCheck,
  complexity,
  staleReference,
  lostExecBit,
  conflictMarker,
  secret,
];

export const allRules: readonly Rule[] = [...allProbes, ...proofRules];
