// What a product offers to programs, as named lists of facts. The recorder saves a release's lists as interface.json, and
// the tests require each of its facts of today's product.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readJson } from './fixtures.js';
import * as reviews from './scenarios/reviews.js';
import * as runs from './scenarios/runs.js';

/** The fields whose values a program branches on. */
const ENUMS = /(^|\.)(version|verdict|status|severity|side|outcome|level|type|kind)$/;
const NOTICES = /^.*(notices|notes|Notifications)\[\]/;

const distinct = (facts) => [...new Set<string>(facts)].sort();
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v, k)]));

/** Each section of interface.json. `play` gives the outcome of a scenario. */
export const SECTIONS = {
  commands: (product) => commandsUnder(product, []),
  action: actionOf,
  keys: ({ root }) =>
    Object.fromEntries(
      ['config', 'workflow', 'policy', 'report'].map((name) => [name, keysOf(readJson(root, `schemas/${name}.json`))]),
    ),
  exitCodes,
  names,
  comments,
  json,
};

/** The facts of `recorded` that `offered` lacks. */
export function missingFacts(recorded, offered) {
  return Object.entries<string[]>(recorded).flatMap(([name, facts]) => {
    const now = offered[name] ?? [];
    // No notice is promised, so the items of such a list count only if the product still gives some.
    const isExcused = (list) => list !== undefined && !now.some((fact) => fact.startsWith(list));
    const missing = facts.filter((fact) => !now.includes(fact) && !isExcused(NOTICES.exec(fact)?.[0]));
    return missing.map((fact) => `${name}: ${fact}`);
  });
}

/** Reads `--help`, so a flag that is kept only for old callers must stay listed there. */
async function commandsUnder(product, words) {
  const { stdout: help } = await product.cli([...words, '--help']);
  const rowsOf = (title) =>
    (new RegExp(`^${title}:\\n((?: .*\\n)+)`, 'm').exec(help)?.[1] ?? '')
      .split(/^ {2}(?=\S)/m)
      .filter(Boolean)
      .map((row) => row.trim().split(/\s{2,}/))
      .map(([term, ...description]) => ({ term, description: description.join(' ') }));
  const choicesIn = (description) =>
    JSON.parse(`[${/choices: ((?:"[^"]*"(?:, (?="))?)+)/.exec(description)?.[1] ?? ''}]`);

  // A placeholder may be renamed, so arguments are told by how many there can be.
  const placeholders = help.split('\n', 1)[0].match(/<[^>]+>|\[(?!options|command)[^\]]+\]/g) ?? [];
  const facts = [
    ...Array.from({ length: placeholders.length + 1 }, (_, count) => count)
      .filter((count) => !placeholders[count]?.startsWith('<'))
      .map((count) => `arguments: ${count}`),
    ...(placeholders.at(-1)?.includes('...') ? ['arguments: more'] : []),
    ...rowsOf('Arguments').flatMap(({ description }) => choicesIn(description).map((choice) => `argument ${choice}`)),
    ...rowsOf('Options').flatMap(({ term, description }) =>
      term.match(/(?<=^|, )--?[\w-]+/g).flatMap((flag) => {
        const preset = /choices: .*default: "(.*?)"/.exec(description)?.[1];
        return [
          term.includes('<') ? `${flag} VALUE` : flag,
          ...choicesIn(description).map((choice) => `${flag} ${choice}`),
          ...(preset ? [`${flag} defaults to ${preset}`] : []),
        ];
      }),
    ),
  ];
  const found = { [['review-swarm', ...words].join(' ')]: facts };
  for (const name of rowsOf('Commands').map(({ term }) => term.split(/[ |]/)[0])) {
    if (name !== 'help') Object.assign(found, await commandsUnder(product, [...words, name]));
  }
  return found;
}

function actionOf({ root }) {
  const { inputs, outputs } = parse(readFileSync(join(root, 'action.yml'), 'utf8'));
  const required = Object.keys(inputs).filter((name) => inputs[name].required && inputs[name].default === undefined);
  return {
    inputs: Object.keys(inputs).map((name) => `${name} defaults to "${inputs[name].default ?? ''}"`),
    requiredInputs: [required.join(', ') || 'none'],
    outputs: Object.keys(outputs),
  };
}

/** Each key of a JSON Schema as `a.b`, and each of its choices as `a.b = c`. An item of a list has the list's path. */
export function keysOf(schema) {
  function walk(node, path) {
    if (typeof node !== 'object') return [];
    const below = (key, child) => [[...path, key].join('.'), ...walk(child, [...path, key])];
    const referred = node.$ref?.split('/').reduce((parent, key) => (key === '#' ? schema : parent[key]), null);
    const choices = [node.const ?? [], node.enum ?? []].flat().filter((choice) => choice !== null);
    return [
      ...choices.map((choice) => `${path.join('.')} = ${choice}`),
      ...Object.entries(node.properties ?? {}).flatMap(([key, child]) => below(key, child)),
      ...walk(node.additionalProperties, [...path, '*']),
      ...[referred, node.items, node.then, node.else, node.anyOf, node.oneOf, node.allOf]
        .flat()
        .flatMap((child) => walk(child, path)),
    ];
  }
  return distinct(walk(schema, []));
}

async function exitCodes(_, play) {
  const { review, replay } = await play(reviews.everyRule);
  const { dryRun, interrupted, unfinished, fresh } = await play(reviews.storedResult);
  const { joined } = await play(reviews.storedReport);
  const { healthy, broken, misused } = await play(reviews.setUp);
  const { valid, invalid, prepared } = await play(runs.sampleWorkflow);
  const { status, answered, resumed } = await play(runs.localRuns);
  const { parked, failed, interrupted: stopped } = await play(runs.newRuns);
  const commands = {
    lens: { passed: fresh, failed: review, error: unfinished, 'bad usage': misused, interrupted, 'dry run': dryRun },
    aggregate: { failed: joined },
    replay: { done: replay },
    doctor: { healthy, problem: broken },
    'drive check': { valid, invalid },
    'drive prepare': { completed: prepared },
    'drive run': { failed, parked, interrupted: stopped },
    'drive answer': { completed: answered },
    'drive resume': { completed: resumed },
    'drive status': { 'any run': status },
    'drive export': await play(runs.exportAgain),
    action: {
      passed: (await play(reviews.forkDismissal)).action,
      failed: (await play(reviews.thirdPush)).action,
      completed: (await play(runs.remoteRun)).action,
    },
  };
  return mapValues(commands, (ends) => Object.entries<any>(ends).map(([end, { code }]) => `${end}: ${code}`));
}

async function names(_, play) {
  const { review, files } = await play(reviews.everyRule);
  return {
    rules: distinct(review.json.lenses.flatMap(({ probes }) => probes)),
    'doctor checks': (await play(reviews.setUp)).healthy.json.checks.map(({ name }) => name),
    'files of --out': Object.keys(files),
    "files beside the Action's report": distinct((await play(reviews.thirdPush)).files),
  };
}

/** What scripts look for in the requests that the product itself sent to GitHub. */
async function comments(_, play) {
  const scenarios = [reviews.thirdPush, reviews.localPost, reviews.forkDismissal, runs.remoteRun, runs.newRuns];
  const sent = [];
  for (const scenario of scenarios) sent.push(...(await play(scenario)).github.writes.map(({ body }) => body ?? {}));
  const bodies = sent.flatMap((each) => [each, ...(each.comments ?? [])]).flatMap(({ body }) => body ?? []);
  const linesMatching = (pattern) => bodies.flatMap((body) => body.match(pattern) ?? []);
  const general = (marker) => marker.replace(/\{.*\}/, 'JSON').replace(/\d{8}-\d{6}-\w+/, 'RUN');
  const { files } = await play(reviews.everyRule);
  const { unfinished } = await play(reviews.storedResult);
  return {
    'first lines': distinct(linesMatching(/^<!-- .*? -->/).map(general)),
    markers: distinct(linesMatching(/^<!-- .*? -->/gm).map(general)),
    'last lines': distinct(
      [...bodies, files['history.md'], unfinished.transcript].flatMap(
        (text) => text.trimEnd().match(/(?<=\n)REVIEW_\w+$/) ?? [],
      ),
    ),
    headings: distinct(linesMatching(/^## \S+ lens — [A-Z]+$|^### (?:Blockers|Concerns|Notes)$/gm)),
    'verdict lines': distinct(linesMatching(/🎯 review-swarm: [A-Z]+ \(.*?\)/g)),
    statuses: distinct(sent.flatMap(({ context, state }) => (context ? `${context}: ${state}` : []))),
  };
}

async function json(_, play) {
  const { review, replay } = await play(reviews.everyRule);
  const { dryRun, unfinished, fresh, cached } = await play(reviews.storedResult);
  const { valid, invalid, prepared } = await play(runs.sampleWorkflow);
  const { status, answered, deliberation } = await play(runs.localRuns);
  const { parked, failed, interrupted } = await play(runs.newRuns);
  const { drifted, written } = await play(runs.exportAgain);
  const ended = [parked, failed, interrupted].map(({ stdout }) => JSON.parse(stdout));
  const outputs = {
    lens: [
      review.json,
      unfinished.json,
      fresh.json,
      cached.json,
      (await play(reviews.thirdPush)).report,
      (await play(reviews.storedReport)).joined.json,
    ],
    'lens --dry-run': [dryRun.json],
    'lens --format sarif': [(await play(reviews.localPost)).sarif],
    replay: [replay.json],
    doctor: [(await play(reviews.setUp)).broken.json],
    'drive run': [answered.json, ...ended, (await play(runs.remoteRun)).status.json],
    'drive status': [status.json],
    'drive check': [valid.json, invalid.json],
    'drive prepare': [prepared.json],
    'drive export': [drifted.json, written.json],
    'job.json': [(await play(runs.exportedJobs)).result],
    'deliberation log': deliberation.slice(-4),
  };
  return mapValues(outputs, (values) => distinct(values.flatMap((value) => fieldsOf(value, ''))));
}

/** Each field as `a[].b: type`, or for an enumeration as `a[].b = value`. */
function fieldsOf(value, path) {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [`${path}: null`];
  if (typeof value === 'object') {
    return Object.entries(value).flatMap(([key, child]) => fieldsOf(child, path ? `${path}.${key}` : key));
  }
  // SARIF's `driver.version` is the release's own number.
  const isEnum = ENUMS.test(path) && !path.endsWith('driver.version');
  return [isEnum ? `${path} = ${JSON.stringify(value)}` : `${path}: ${typeof value}`];
}

/** Plays each scenario once, however many sections and tests look at it. */
export function player(product, fixtures) {
  const played = new Map();
  return function play(scenario) {
    if (!played.has(scenario)) played.set(scenario, scenario(product, fixtures, play));
    return played.get(scenario);
  };
}
