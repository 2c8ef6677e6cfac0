import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { configSchema } from '../../src/config/config-schema.js';
import { teamRulesIn } from '../../src/config/patterns-schema.js';
import { readShippedLenses } from '../../src/config/shipped-lenses.js';
import { describeProblem } from '../../src/config/source.js';
import { parseYaml, readYaml } from '../../src/config/yaml/parse-yaml.js';
import { analyse } from '../../src/drive/workflow/parse-workflow.js';
import { allProbes } from '../../src/probes/all-probes.js';
import { projectRoot } from '../support/run-bundle.js';

export const read = (path) => readFileSync(join(projectRoot, path), 'utf8');

export const filesIn = (folder, pattern) =>
  readdirSync(join(projectRoot, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);

export const pages = ['README.md', ...filesIn('docs', /\.md$/), 'examples/kernel-project/README.md'];

const ajv = new Ajv({ strictTypes: false, code: { optimize: false } });
const compiled = new Map();

export function schemaErrors(name, data) {
  if (!compiled.has(name)) compiled.set(name, ajv.compile(JSON.parse(read(`schemas/${name}.json`))));
  const validate = compiled.get(name);
  return validate(data) ? [] : validate.errors.map(({ instancePath, message }) => `${instancePath} ${message}`);
}

/** An editor reads YAML with its types, which the product does not. */
export const editorErrors = (name, text) => schemaErrors(name, parse(text, { merge: true }));

const shipped = await readShippedLenses();
const FOLDERS = { root: '/repo', startDir: '/repo', home: '/home' };
const STEP = 'workflows: { name: w, steps: { name: s, type: deliver } }';

function workflowProblems(text, policy = null) {
  const written = Object.keys(parse(text)?.vars ?? {});
  const choices = { workflow: null, vars: Object.fromEntries(written.map((name) => [name, '1'])), models: [] };
  const shippedName = /^extends: shipped:([\w-]+)/m.exec(text)?.[1];
  const extended = shippedName ? [{ file: shippedName, text: read(`workflows/${shippedName}.yaml`) }] : [];
  return analyse({ workflow: { file: 'w.yaml', text }, extended, policy }, choices, FOLDERS).problems;
}

const READERS = {
  config(text) {
    const source = { file: 'c.yaml', text };
    const rules = [...allProbes, ...teamRulesIn([readYaml(source).value?.data])];
    return parseYaml(source, configSchema(shipped, rules)).problems;
  },
  workflow: workflowProblems,
  policy: (text) => workflowProblems(`policy: p.yaml\n${STEP}`, { file: 'p.yaml', text }),
};

/** What the product says of a file, apart from what depends on this machine. */
export const productErrors = (name, text) => READERS[name](text).map(describeProblem);
