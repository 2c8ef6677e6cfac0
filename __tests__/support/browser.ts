import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, expect } from '@jest/globals';
import { cleanEnv, tempDir } from './temp-dir.js';
import { slowTestWith } from './tools.js';

const require = createRequire(import.meta.url);
/** Without these, Chromium calls home as it starts. */
const QUIET = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((name) => `--disable-${name}`);
let launched;
const pages = [];

afterEach(() => Promise.all(pages.splice(0).map((page) => page.close())));
afterAll(async () => (await launched)?.close());

export const browserTest = slowTestWith('chromium');

function launch() {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const args = [...QUIET, '--no-first-run'];
  return require('playwright-core').chromium.launch({ executablePath, args, env: cleanEnv() });
}

/** Opens HTML as a file. `page.events` gathers every request besides that one, dialog, error and console message. */
export async function openPage(html, options = {}) {
  const path = join(tempDir(), 'page.html');
  writeFileSync(path, html);
  const url = pathToFileURL(path).href;
  const page = await (await (launched ??= launch())).newPage({ viewport: { width: 1360, height: 900 }, ...options });
  pages.push(page);
  const events = [];
  page.on('request', (request) => request.url() === url || events.push(`request ${request.url()}`));
  page.on('dialog', (dialog) => events.push(`dialog ${dialog.message()}`) && dialog.dismiss());
  page.on('pageerror', (error) => events.push(`error ${error.message}`));
  page.on('console', (message) => events.push(`console ${message.text()}`));
  await page.goto(url);
  return Object.assign(page, { events });
}

export function unfoldAll(page) {
  return page.evaluate(`for (const each of document.querySelectorAll('details')) each.open = true`);
}

/** Every rule that axe-core has on by default, contrast among them. */
export async function expectAccessible(page) {
  await unfoldAll(page);
  await page.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations, passes } = await page.evaluate('axe.run()');
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(passes.map(({ id }) => id)).toContain('color-contrast');
}

export async function expectNoSideScroll(page) {
  await unfoldAll(page);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(page.viewportSize().width);
}

/** Text that would run, load something or add an element, if it were taken for HTML. It has no `/`, so a path can hold it. */
export const HTML_TEXT = `"'><img src=x onerror=alert(1)><svg onload=alert(2) data-injected>`;
export const MORE_HTML = `${HTML_TEXT}</code></pre></title></script><script>alert(3)</script><link rel=stylesheet href=x.css>`;

/** With the page's policy off, so that escaping alone is what holds. */
export async function expectInertPage(html) {
  const page = await openPage(html, { bypassCSP: true });
  await unfoldAll(page);
  expect(await page.locator('img, link, iframe, [data-injected], [onerror], [onload], [style]').count()).toBe(0);
  expect(await page.locator('script').count()).toBe(1);
  expect(await page.locator('a:not([href^="#"])').count()).toBe(0);
  expect(page.events).toEqual([]);
  return page;
}
