// Holds today's bundle to the two promises of each release: a program written against it keeps working, and what it
// stored opens whole. Each folder `vN` was recorded from a release by record.mjs, and never changes. Additions pass. If
// a test here fails, mend the product.
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { bundleDir, projectRoot } from '../support/run-bundle.js';
import { slowTest } from '../support/tiers.js';
import { Fixtures, filesIn, releaseNames } from './fixtures.js';
import { SECTIONS, missingFacts, player } from './interface.js';
import { Product } from './product.js';
import * as reviews from './scenarios/reviews.js';
import * as runs from './scenarios/runs.js';
import { DISMISSED, KEPT, NEW, findingsOf, idsOf, recordedId } from './scenarios/scripted-review.js';

const product = new Product(projectRoot, bundleDir());
const idsIn = (list) => list.map(({ id }) => id);

describe.each(releaseNames())('release %s', (name) => {
  const fixtures = new Fixtures(name);
  const play = player(product, fixtures);
  const pulls = fixtures.json('reviews/github.json');
  const [kept, dismissed] = [KEPT, DISMISSED].map((finding) => recordedId(fixtures, finding));

  describe('what people wrote', () => {
    test('a config that uses every key', async () => {
      const { json: report } = (await play(reviews.everyRule)).review;
      expect(report.lenses.map((lens) => lens.name)).toEqual(parse(fixtures.text('samples/config.yaml')).lenses);
      expect(report.change.files.find(({ path }) => path === 'vendor/lib.js').skipped).not.toBeNull();
      expect(findingsOf(report).find(({ rule }) => rule === 'structure/file-size')).toMatchObject({
        severity: 'note',
        settled: { by: null, reason: 'It is one table', severity: 'blocker' },
      });
      expect((await play(reviews.storedResult)).dryRun.json).toMatchObject({
        budget: { tokens: 1_200_000, minutes: 10, contextTokens: 64_000 },
        lenses: [{ model: 'compatible:structure', challenger: 'compatible:challenger', cost: expect.any(Number) }],
      });
    });

    slowTest('a lens file, and the rule files that the config names', async () => {
      const { text } = (await play(reviews.thirdPush)).requests.find(({ model }) => model === 'migrations');
      expect(text).toContain('Dropping a column that the base still reads is a blocker.');
      expect(text).toContain('An order is sent once.');
    });

    slowTest('the config that `init` wrote, and the inputs that its workflows give the Action', async () => {
      const { checks } = (await play(reviews.setUp)).healthy.json;
      expect(checks.find((check) => check.name === 'config')).toMatchObject({ status: 'ok' });
      const given = filesIn(fixtures.path('init/workflows'))
        .flatMap((file) => Object.values<any>(parse(fixtures.text(`init/workflows/${file}`)).jobs))
        .flatMap(({ steps }) => steps.flatMap((step) => Object.keys(step.with ?? {})));
      const offered = SECTIONS.action(product).inputs.map((fact) => fact.split(' ')[0]);
      expect(offered).toEqual(expect.arrayContaining(given));
    });

    slowTest('a workflow and a policy that use every step type, action and key', async () => {
      const { valid, prepared } = await play(runs.sampleWorkflow);
      const { steps } = parse(fixtures.text('samples/workflow.yaml')).workflows[0];
      expect(valid.json).toMatchObject({
        problems: [],
        steps: steps.map(({ name, type = 'agent', dependsOn = [] }) => ({ name, type, dependsOn: [dependsOn].flat() })),
      });
      expect(prepared.json).toMatchObject({ status: 'completed', preparations: ['tool', 'modes'] });
    });
  });

  describe('what reviews stored', () => {
    test('the ids of findings, which waivers name', async () => {
      const { probes, model } = fixtures.json('reviews/finding-ids.json');
      const found = {
        probes: idsOf((await play(reviews.everyRule)).review.json),
        model: idsOf((await play(reviews.storedResult)).fresh.json),
      };
      expect(missingFacts({ probes, model }, found)).toEqual([]);
    });

    slowTest('`aggregate` reads all of a report.json', async () => {
      const { report, joined } = await play(reviews.storedReport);
      expect(joined.json).toMatchObject(report);
    });

    test("a lens's stored result stands in for the model", async () => {
      const { cached, requests } = await play(reviews.storedResult);
      const { summary, findings, dropped, read } = fixtures.json('reviews/stored-result.json').result;
      expect(cached.json.lenses).toMatchObject([{ verdict: 'fail', cached: true, summary, findings, dropped, read }]);
      expect(requests).toEqual([]);
    });

    test('the Action keeps the remembered blocker and the dismissal', async () => {
      const { action, report } = await play(reviews.thirdPush);
      const { title, body, quote, evidence, challenge } = findingsOf(fixtures.json('reviews/report.json')).find(
        ({ id }) => id === kept,
      );
      expect(action.outputs.verdict).toBe('failed');
      const byId = Object.fromEntries(findingsOf(report).map((finding) => [finding.id, finding]));
      expect(byId).toMatchObject({
        [kept]: { severity: 'blocker', status: 'open', title, body, quote, evidence, challenge },
        [dismissed]: { severity: 'note', settled: { by: 'alice', reason: 'Only its last digits' } },
      });
    });

    test('the Action edits its comments in place, and comments inline only on what is new', async () => {
      const { github } = await play(reviews.thirdPush);
      expect(idsIn(github.comments)).toEqual(idsIn(pulls.comments));
      const head = github.repo.git('rev-parse', 'push-3');
      const isGate = ({ number, user }) => number === 7 && user.type === 'Bot';
      expect(github.comments.filter(isGate).filter(({ body }) => !body.includes(head))).toEqual([]);
      expect(github.reviewComments.slice(pulls.reviewComments.length)).toMatchObject([
        { body: expect.stringContaining(NEW.title) },
      ]);
    });

    slowTest("`--post` finds its own comments and their blocker, and leaves the gate's alone", async () => {
      const { github, sarif } = await play(reviews.localPost);
      expect(sarif.runs[0].results).toMatchObject([
        { level: 'error', partialFingerprints: { 'reviewSwarmId/v1': kept } },
      ]);
      expect(idsIn(github.comments)).toEqual(idsIn(pulls.comments));
      expect(idsIn(github.reviewComments)).toEqual(idsIn(pulls.reviewComments));
      const byGate = ({ comments }) => comments.filter(({ user }) => user.type === 'Bot');
      expect(byGate(github)).toEqual(byGate(pulls));
    });

    slowTest("a folded comment still holds a fork's approval, its blockers and its finished round", async () => {
      const { github, action, report, requests } = await play(reviews.forkDismissal);
      expect(action.outputs.verdict).toBe('passed');
      expect(idsIn(findingsOf(report).filter(({ settled }) => settled))).toEqual([kept, dismissed]);
      expect(requests).toEqual([]);
      expect(github.comments.slice(pulls.comments.length)).toMatchObject([{ user: { login: 'alice' } }]);
    });
  });

  describe('what drive stored', () => {
    slowTest('`drive status` tells of each run all that the release told', async () => {
      const { repo, status } = await play(runs.localRuns);
      expect(status.json).toMatchObject(fixtures.json('runs/status.json', repo));
    });

    test('a parked run folder is answered, and goes on with its work, variables and flags', async () => {
      const { repo, agents, answered } = await play(runs.localRuns);
      expect(answered.json).toMatchObject({
        status: 'completed',
        steps: [{ name: 'build', attempts: 3 }, { name: 'check' }, { name: 'deliver' }],
        delivery: { branch: null },
      });
      expect(repo.git('show', `${answered.json.delivery.ref}:ports.txt`)).toBe('80\n8080\n8081');
      for (const words of ['Choose a port for billing', 'That port is taken', 'Take the port after 8080']) {
        expect(agents.promptsOf('builder')).toContain(words);
      }
    });

    test('an interrupted deliberation goes on from its log', async () => {
      const { repo, agents, resumed } = await play(runs.localRuns);
      expect(resumed.json.status).toBe('completed');
      expect(repo.git('show', `${resumed.json.result}:notes.txt`)).toBe('The fourth plan');
      expect(agents.promptsOf('proposer')).toBe('');
      const history = [
        'Move it',
        'Action 1 (fs.move)',
        'Too brief to help',
        'Who reads it?',
        'absent.txt does not exist',
      ];
      for (const words of history) expect(agents.promptsOf('critic')).toContain(words);
    });

    slowTest('a run that is parked on the remote is answered in a fresh clone, and delivers', async () => {
      const { id, github, agents, action } = await play(runs.remoteRun);
      expect(action.outputs).toMatchObject({
        status: 'completed',
        run: id,
        'pull-request': `${github.url}/acme/shop/pull/2`,
      });
      expect([...github.issues.values()]).toMatchObject([
        { number: 1, state: 'closed' },
        { title: 'Greet the customer', base: 'develop', head: `drive/${id}`, draft: true },
      ]);
      for (const words of ['The shop says good morning.', 'Good morning', 'review-swarm: PASSED']) {
        expect(github.issues.get(2).body).toContain(words);
      }
      expect(github.repo.git('diff', '--name-only', 'develop', `drive/${id}`)).toBe('VERSION\nsrc/greeting.txt');
      expect(github.repo.git('for-each-ref', 'refs/review-swarm/runs')).toBe('');
      expect(agents.promptsOf('planner') + agents.promptsOf('builder')).toBe('');
    });

    slowTest("an exported workflow's command lines take up the artifact of its first job", async () => {
      const { repo, result } = await play(runs.exportedJobs);
      expect(repo.git('show', `${result.work}:first.txt`)).toBe('Good day');
      expect(repo.git('show', `${result.work}:second.txt`)).toBe('From the first job');
    });

    slowTest('`drive export` knows an earlier export for its own, and replaces it', async () => {
      expect((await play(runs.exportAgain)).written.json.status).toBe('written');
    });
  });

  describe('interface.json', () => {
    slowTest.each(Object.entries(fixtures.json('interface.json')))(
      'nothing is gone from `%s`',
      async (section, facts) => {
        expect(missingFacts(facts, await SECTIONS[section](product, play))).toEqual([]);
      },
    );
  });
});
