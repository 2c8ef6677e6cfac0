import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { startGitHub } from '../../support/github-server.js';
import { createRepo } from '../../support/repo.js';
import { filesIn, readJson } from '../fixtures.js';
import { RESULTS, reviewEveryRule, reviewFirstPush } from '../scenarios/reviews.js';
import {
  DISMISSED,
  FIXED,
  KEPT,
  REFUTED,
  UNFOUNDED,
  asAlice,
  commentEvent,
  findingsOf,
  idsOf,
  pullEvent,
  push,
  withModel,
} from '../scenarios/scripted-review.js';
import { createShop } from './shop.js';

export async function recordReviews(product, fixtures) {
  await recordInit(product, fixtures);
  const shop = createShop(fixtures);
  await withModel(async (model) => {
    await recordFindings(product, fixtures, shop, model);
    const github = await startGitHub({ repo: shop });
    await recordPull(product, fixtures, github, model);
    await recordFork(product, github, model);
    fixtures.saveGitHub('reviews/github.json', github);
  });
  fixtures.saveRepo('reviews/shop.bundle', shop);
}

async function recordInit(product, fixtures) {
  const repo = createRepo({
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    'docs/adr/0001-one-queue.md': '# One queue\n',
    'CONTRIBUTING.md': '# Contributing\n',
    'third_party/lib.js': 'export {};\n',
  });
  const init = await product.cli(['init', '--action', 'acme/review-swarm@main'], { cwd: repo.dir });
  expect(init).toMatchObject({ code: 0 });
  fixtures.saveFolder('init', repo, '.review-swarm');
  fixtures.saveFolder('init/workflows', repo, '.github/workflows');
}

async function recordFindings(product, fixtures, shop, model) {
  const { json: probed } = await reviewEveryRule(product, shop);
  const rules = probed.lenses.flatMap(({ probes }) => probes);
  // A probe that is new in this release needs its case in shop.ts.
  expect(rules.filter((rule) => !findingsOf(probed).some((finding) => finding.rule === rule))).toEqual([]);

  model.says = { summary: 'Stored by the release.', findings: [KEPT, REFUTED, UNFOUNDED] };
  const { json: modelled } = await reviewFirstPush(product, shop, model);
  const [file] = filesIn(join(shop.dir, RESULTS));
  fixtures.save('reviews/stored-result.json', readFileSync(join(shop.dir, RESULTS, file), 'utf8'));
  fixtures.save('reviews/finding-ids.json', { probes: idsOf(probed), model: idsOf(modelled) });
}

/** Pull request 7 gets a local run's comments, two rounds of the gate, and a dismissal. */
async function recordPull(product, fixtures, github, model) {
  const env = model.env.compatible;
  push(github, 7, 'push-1');
  github.addPull(7, { title: 'Take payments', body: 'By card.', fork: false });
  model.says = { findings: [KEPT] };
  const post = ['lens', '--pr', '7', '--repo', github.name, '--post'];
  expect(await product.cli(post, { env: { ...env, ...asAlice(github) } })).toMatchObject({ code: 1 });

  model.says = { findings: [KEPT, DISMISSED, FIXED] };
  const first = await product.action(github, { ...pullEvent(github, 7), env });
  const idOf = ({ title }) => findingsOf(readJson(first.outputs.report)).find((each) => each.title === title).id;
  const dismissal = `/review-swarm dismiss ${idOf(DISMISSED)} Only its last digits`;
  await product.action(github, { ...commentEvent(github, 7, dismissal), env });

  push(github, 7, 'push-2');
  const open = (finding) => ({ id: idOf(finding), status: 'open', path: finding.path, quote: finding.quote });
  const earlier = [open(KEPT), open(DISMISSED), { id: idOf(FIXED), status: 'fixed' }];
  model.says = { findings: [REFUTED, UNFOUNDED], earlier };
  const second = await product.action(github, { ...pullEvent(github, 7), env });
  expect(second.outputs.verdict).toBe('failed');
  fixtures.save('reviews/report.json', readFileSync(second.outputs.report, 'utf8'));
}

/** Pull request 8 is from a fork. Its one folded comment holds the memory, and a maintainer's approval. */
async function recordFork(product, github, model) {
  const options = { env: model.env.compatible, inputs: { fold: 'true' } };
  push(github, 8, 'push-2');
  github.addPull(8, { title: 'Take payments, from a fork', fork: true });
  model.says = { findings: [KEPT, DISMISSED] };
  const review = () => product.action(github, { ...commentEvent(github, 8, '/review-swarm review'), ...options });
  // The first command only shows the commit, which the second approves.
  expect((await review()).outputs.verdict).toBe('pending');
  expect((await review()).outputs.verdict).toBe('failed');
}
