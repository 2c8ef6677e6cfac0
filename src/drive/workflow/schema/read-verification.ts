import { convert, text } from '../../../config/fields.js';
import { findTemplates } from '../find-templates.js';
import type { Verification } from '../workflow.js';
import type { YamlNode } from './entry.js';
import { type Keys, required } from './keys.js';
import type { Uses } from './uses.js';
import { anyText, choice, leavesWorkspace, whole } from './value-fields.js';

const VALUES = {
  output_contains: text('the text to look for'),
  last_line: text('the line to end with'),
  exit_code: convert(whole(0, 255), String),
  file_exists: text('a path', leavesWorkspace),
  custom: text('a bash command'),
};

export const VERIFICATION_KEYS = {
  type: required(
    'The kind of check',
    choice('verification type', ['output_contains', 'last_line', 'exit_code', 'file_exists', 'custom']),
  ),
  value: {
    description:
      'Case-sensitive text for `output_contains`, the line that ends the output for `last_line`, a code for `exit_code` ' +
      '(0 by default), a path for `file_exists`, or for `custom` a command that passes with exit 0',
    holds: anyText,
  },
} satisfies Keys;

export function readVerification(at: YamlNode, uses: Uses): Verification | null {
  const type = at.mapping(Object.keys(VERIFICATION_KEYS)) ? VERIFICATION_KEYS.type.read(at.get('type')) : undefined;
  if (type === undefined) return null;
  const written = at.get('value');
  if (type === 'exit_code' && !written.present) return { type, value: '0' };
  const later = type === 'exit_code' && typeof written.value === 'string' && findTemplates(written.value).length > 0;
  const value = written.required(later ? text('an exit code') : VALUES[type]);
  if (value === undefined) return null;
  if (type === 'custom') uses.commands.push({ at: written, command: value, optional: false });
  else uses.texts.push(written);
  return { type, value };
}
