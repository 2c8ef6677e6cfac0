import { MODEL_SPEC_FORMS } from '../../src/models/model-spec.js';
import { PROVIDERS } from '../../src/models/providers/all-providers.js';
import { allRules } from '../../src/probes/all-probes.js';
import { code, codes, keyTable, table } from './table.mjs';

const lensOf = ({ rule }) => rule.split('/')[0];
const yesOrNo = (value) => (value ? 'yes' : 'no');

function probeTable(lens) {
  const rows = allRules
    .filter((probe) => lensOf(probe) === lens)
    .map(({ rule, severity, summary, options = {} }) => {
      const defaults = Object.entries(options).map(([name, value]) => `${name}: ${String(value)}`);
      return [code(rule), severity, summary, codes(defaults)];
    });
  return table(['Rule', 'Default', 'Fires when', 'Options'], rows);
}

function providerTable() {
  const rows = [...PROVIDERS].map(([name, { defaultModel, needs, cloud, automatic, allowedInRepository }]) => [
    code(MODEL_SPEC_FORMS.find((form) => form.split(/\W/)[0] === name)),
    defaultModel === '' ? 'its own' : defaultModel && code(defaultModel),
    cloud?.needs ?? (needs && code(needs)),
    yesOrNo(automatic),
    yesOrNo(allowedInRepository),
  ]);
  return table(['Spec', 'Default model', 'Needs', 'Chosen by `auto`', 'Allowed in the config'], rows);
}

export function reviewTables(config, action) {
  const inputs = Object.entries(action.inputs).map(([name, input]) => [
    code(name),
    input.default && code(input.default),
    input.description,
  ]);
  const outputs = Object.entries(action.outputs).map(([name, { description }]) => [code(name), description]);
  return {
    'action inputs': table(['Input', 'Default', 'Meaning'], inputs),
    'action outputs': table(['Output', 'Value'], outputs),
    'config keys': keyTable(config.keys, ['models', 'rules']),
    providers: providerTable(),
    ...Object.fromEntries([...new Set(allRules.map(lensOf))].map((lens) => [`${lens} probes`, probeTable(lens)])),
  };
}
