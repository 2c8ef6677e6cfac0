import type { Problem, Source } from '../../../config/source.js';
import { clip } from '../../../system/words.js';
import type { Policy } from '../../actions/action.js';
import { defaultPolicy, policyField } from '../../actions/policy.js';
import { YamlNode } from './entry.js';

export interface ReadPolicy {
  /** Of a faulty policy, the entries that are sound. */
  policy: Policy;
  /** False for an action whose own entry is faulty: whatever was said of its calls would mislead. */
  settles(type: string): boolean;
}

const UNREADABLE: ReadPolicy = { policy: defaultPolicy, settles: () => false };

/** `at` is the workflow's `policy` key, and `file` the file that it names. */
export function readPolicy(at: YamlNode, file: Source | null, problems: Problem[]): ReadPolicy {
  if (!at.present) return { policy: defaultPolicy, settles: () => true };
  if (typeof at.value !== 'string') return salvage(at);
  if (file === null) {
    at.report(
      `There is no file "${clip(at.value, 100)}" beside this one or from the repository's root. Mend the path.`,
    );
    return UNREADABLE;
  }
  const opened = YamlNode.open(file, problems);
  return opened ? salvage(opened) : UNREADABLE;
}

function salvage(at: YamlNode): ReadPolicy {
  const whole = at.required(policyField);
  if (whole) return { policy: whole, settles: () => true };
  const entries = at.get('actions').items();
  const sound = entries.filter(({ value }) => policyField.safeParse({ actions: [value] }).success);
  const faulty = entries
    .filter((entry) => !sound.includes(entry))
    .map((entry) => entry.get('type').value ?? entry.value);
  const policy = policyField.safeParse({ actions: sound.map(({ value }) => value) }).data;
  return policy && entries.length > 0 ? { policy, settles: (type) => !faulty.includes(type) } : UNREADABLE;
}
