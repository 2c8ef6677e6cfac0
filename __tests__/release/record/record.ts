// Run by ../record.mjs. It is written as a test because the loopback servers of __tests__/support/ need jest.
import { readdirSync, rmSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { projectRoot } from '../../support/run-bundle.js';
import { Fixtures, filesIn } from '../fixtures.js';
import { SECTIONS, player } from '../interface.js';
import { Product } from '../product.js';
import { recordReviews } from './record-reviews.js';
import { recordRuns } from './record-runs.js';

const checkout = process.env.RELEASE_CHECKOUT;
const product = new Product(checkout, join(checkout, 'dist'));
const fixtures = new Fixtures(process.env.RELEASE_NAME);

test('record the release', async () => {
  for (const name of readdirSync(fixtures.path())) {
    if (name !== 'samples') rmSync(fixtures.path(name), { recursive: true });
  }
  await recordReviews(product, fixtures);
  await recordRuns(product, fixtures);
  const [play, offered] = [player(product, fixtures), {}];
  for (const [name, read] of Object.entries<any>(SECTIONS)) offered[name] = await read(product, play);
  fixtures.save('interface.json', offered);
  // An empty list would pin nothing.
  expect(Object.values<any>(offered).flatMap(Object.values)).not.toContainEqual([]);
}, 600_000);

test.each(['config', 'workflow', 'policy'])('samples/%s.yaml uses every key of the schema', (name) => {
  const used = pathsIn(parse(fixtures.text(`samples/${name}.yaml`), { merge: true }));
  const keys = fixtures.json('interface.json').keys[name].filter((key) => !key.includes(' = '));
  // The sample's policy is a file of its own, and its steps call the actions that a preparation may call too.
  const own = keys.filter((key) => !/^(policy|prepare\.params)\./.test(key));
  const isUsed = (key) => used.some((path) => new RegExp(`^${key.replaceAll('*', '[^.]+')}$`).test(path));
  expect(own.filter((key) => !isUsed(key))).toEqual([]);
});

test('no fixture names this machine', () => {
  const contentOf = (file) =>
    /^\w+\/\w+\.bundle$/.test(file)
      ? fixtures.restoreRepo(file).git('cat-file', '--batch-all-objects', '--batch')
      : fixtures.text(file);
  const own = [checkout, projectRoot, `${tmpdir()}/`, `${homedir()}/`, `"${hostname()}"`];
  const names = (content) => own.some((each) => content.includes(each));
  expect(filesIn(fixtures.path()).filter((file) => names(contentOf(file)))).toEqual([]);
});

function pathsIn(value) {
  if (Array.isArray(value)) return value.flatMap(pathsIn);
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [key, ...pathsIn(child).map((path) => `${key}.${path}`)]);
}
