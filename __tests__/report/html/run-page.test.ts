import { expect, test } from '@jest/globals';
import { renderRunHtml } from '../../../src/report/html/run/render-run-html.js';
import {
  MORE_HTML,
  browserTest,
  expectAccessible,
  expectInertPage,
  expectNoSideScroll,
  openPage,
} from '../../support/browser.js';

const aStep = (name, more = {}) => ({
  name,
  dependsOn: [],
  status: 'completed',
  attempts: 1,
  output: '',
  reason: null,
  durationMs: 1000,
  log: null,
  ...more,
});
const logOf = (text) => ({ text, bytesLeftOut: 0 });
const anAttempt = (step, more = {}) => ({
  step,
  number: 1,
  startMs: 3000,
  endMs: 4000,
  outcome: 'completed',
  reason: null,
  ...more,
});

function pageOf(steps, details = {}, report = {}) {
  const [base, result] = ['a'.repeat(40), 'b'.repeat(40)];
  const run = { version: 1, run: 'r1', workflow: 'tick', status: 'completed', base, result, reason: null, steps };
  const facts = { isolation: 'none', startedAt: '2024-01-01T00:00:00Z', durationMs: 4000 };
  return renderRunHtml(
    { ...run, ...facts, images: [], flags: [], delivery: null, ...report },
    { attempts: [], descriptions: new Map(), logs: new Map(), preparation: null, ...details },
  );
}

browserTest('HTML in the names, reasons and logs of a run is shown as text', async () => {
  const [text, other] = [MORE_HTML, `2${MORE_HTML}`];
  const steps = [aStep(text, { status: 'failed', attempts: 2, reason: text }), aStep(other, { dependsOn: [text] })];
  const attempt = anAttempt(text, {
    outcome: 'failed',
    reason: text,
    output: `Reply: ${text}`,
    answer: { by: text, text },
    changes: [{ status: 'added', path: text, oldPath: text }],
  });
  const descriptions = new Map([
    [text, { type: text, isAgent: true, written: { label: text, text }, verification: text }],
  ]);
  const html = pageOf(
    steps,
    {
      descriptions,
      attempts: [attempt, attempt],
      logs: new Map([[text, logOf(`Log: ${text}`)]]),
      preparation: logOf(text),
    },
    {
      run: text,
      workflow: text,
      status: 'parked',
      reason: text,
      images: [{ tag: text, id: text }],
      flags: [{ step: text, text }],
      delivery: { commit: text, ref: text, branch: text, url: `javascript:alert(4)//${text}` },
    },
  );
  const page = await expectInertPage(html);
  for (const part of [
    'h1',
    '.outcome',
    '.notices',
    '.graph title',
    '.chart',
    '.step h3',
    '.attempt .reason',
    '.files',
    '.text-box',
    '.label',
    '.log',
  ]) {
    expect((await page.locator(part).allTextContents()).join()).toContain(MORE_HTML);
  }
});

browserTest(
  'the keyboard alone skips to the steps, unfolds one and scrolls its log, which opens at its end',
  async () => {
    const logs = new Map([['build', logOf('A line\n'.repeat(200))]]);
    const page = await openPage(pageOf([aStep('build'), aStep('test', { dependsOn: ['build'] })], { logs }));
    for (const key of ['Tab', 'Enter', 'Tab', 'Enter', 'Tab']) await page.keyboard.press(key);
    const log = page.locator(':focus');
    expect(await log.getAttribute('aria-label')).toBe('Log of build');
    const [box, text] = [await log.boundingBox(), await log.locator('pre').boundingBox()];
    expect(text.y).toBeLessThan(box.y);
    expect(text.y + text.height).toBeCloseTo(box.y + box.height, -1);
    await page.keyboard.press('PageUp');
    await page.waitForFunction(() => document.activeElement.scrollTop < 0);
  },
);

test('the time before the first attempt is the preparation, which fails if no step began', () => {
  const preparation = logOf('Built');
  const firstBar = (html) => /<rect class="(\w+)" x="0.00%" width="([\d.]+)%"/.exec(html)?.slice(1);
  const attempts = [anAttempt('a')];
  expect(firstBar(pageOf([aStep('a')], { preparation, attempts }))).toEqual(['good', '75.00']);
  expect(firstBar(pageOf([aStep('a')], { preparation }, { status: 'failed' }))).toEqual(['bad', '100.00']);
  expect(firstBar(pageOf([aStep('a')], { attempts }))).toBeUndefined();
});

test('a log that only repeats the question is left out', () => {
  const steps = [aStep('a', { status: 'parked', reason: 'Ship it?' })];
  const pageWith = (text) =>
    pageOf(steps, {
      attempts: [anAttempt('a', { outcome: 'parked', reason: 'Ship it?' })],
      logs: new Map([['a', logOf(text)]]),
    });
  expect(pageWith('Ship it?\n').match(/Ship it/g)).toHaveLength(1);
  expect(pageWith('Thinking\nShip it?\n')).toContain('Thinking');
});

test('a graph of more than 100 steps is not drawn, and its steps are still listed', () => {
  const html = pageOf(Array.from({ length: 101 }, (_, i) => aStep(`s${i}`)));
  expect(html).toContain('too large to draw');
  expect(html.match(/<details class="step"/g)).toHaveLength(101);
});

browserTest('on a phone a long name is whole in its box and beside its bars', async () => {
  const name = `build-the-kernel-${'W'.repeat(47)}`;
  const spent = { tokens: 30, cost: 1, usage: { requests: 1, inputTokens: 20, cachedTokens: 0, outputTokens: 10 } };
  const attempts = [anAttempt(name, { outcome: 'failed', reason: 'Red' }), anAttempt(name, { number: 2 })];
  const page = await openPage(pageOf([aStep(name, { spent })], { attempts }, { spent }), {
    viewport: { width: 360, height: 700 },
  });
  expect(await page.locator('.graph .name').textContent()).toBe(name);
  const [box, text] = [
    await page.locator('.graph rect').boundingBox(),
    await page.locator('.graph .name').boundingBox(),
  ];
  expect(text.x + text.width).toBeLessThan(box.x + box.width);
  expect(
    await page
      .locator('.chart span')
      .first()
      .evaluate((span) => span.scrollWidth - span.clientWidth),
  ).toBe(0);
  await expectNoSideScroll(page);
  await expectAccessible(page);
});

test("an earlier release's log has no marks and repeats the output, which is still shown once", () => {
  const reason = 'The command exited with code 1.\nboom';
  const logs = new Map([['a', logOf(`boom\n${reason}\n`)]]);
  const attempts = [anAttempt('a', { outcome: 'failed', reason })];
  expect(pageOf([aStep('a', { status: 'failed', reason })], { logs, attempts }).match(/boom/g)).toHaveLength(1);
});
