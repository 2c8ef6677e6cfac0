import { STEP_TYPES } from '../../src/drive/steps/all-steps.js';
import { FILE_KEYS } from '../../src/drive/workflow/read-draft.js';
import { STEP_KEYS } from '../../src/drive/workflow/read-steps.js';
import { actions } from './action-keys.mjs';
import { keysIn } from './key-of.mjs';
import { code, groupedRows, keyRows, keyTable, table } from './table.mjs';

export function driveTables() {
  const types = [...STEP_TYPES];
  const byAction = (heading, part) =>
    table(
      ['Action', heading, 'Default', 'Meaning'],
      groupedRows(actions.map((action) => [action.type, keyRows(action[part])])),
    );
  return {
    'workflow keys': keyTable(FILE_KEYS, ['prepare', 'services', 'agents']),
    'step keys': keyTable(STEP_KEYS),
    'step types': table(
      ['Type', 'Does'],
      types.map(([name, { description }]) => [code(name), description]),
    ),
    'step type keys': table(
      ['Type', 'Key', 'Default', 'Meaning'],
      groupedRows(types.map(([name, { keys }]) => [name, keyRows(keys)])),
    ),
    'preparation keys': keyTable(keysIn(FILE_KEYS.prepare)),
    'service keys': keyTable(keysIn(FILE_KEYS.services)),
    'agent keys': keyTable(keysIn(FILE_KEYS.agents)),
    actions: table(
      ['Action', 'With no policy', 'Does'],
      actions.map(({ type, confined, description }) => [code(type), confined ? 'allowed' : 'refused', description]),
    ),
    'action parameters': byAction('Parameter', 'params'),
    'policy keys': byAction('Policy key', 'limits'),
  };
}
