import { expect } from '@jest/globals';
import { noPageContext } from '../../../src/report/html/review/page-context.js';
import { renderHtml } from '../../../src/report/html/review/render-html.js';
import { browserTest, expectAccessible, expectNoSideScroll, openPage } from '../../support/browser.js';
import { PATCH, TEST, provedReport } from '../proved-report.js';
import { busyPage, crowdedPage, wordyPage } from './busy-page.js';

const html = busyPage();
const [BLOCKER, FAR, REMOVED, WORDS] = [
  'Brings back the retry loop that was reverted',
  'Closes twice',
  'Removes the guard against an empty batch',
  'The description overstates the record',
];
const titles = (page) => page.locator('.finding:visible h4').allInnerTexts();
const texts = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
const focused = (page) => page.locator('.finding:focus h4').innerText();
const spotOf = (page, title) => page.locator('.spot', { hasText: title });

browserTest('each finding stands beside its lines, with their old and new numbers', async () => {
  const page = await openPage(html);
  const flagged = (title) => texts(spotOf(page, title).locator('.row:has(.flag)'));
  expect(await flagged(BLOCKER)).toEqual(['12 + await retry(send, 3);']);
  expect(await flagged(REMOVED)).toEqual(['99 − if (jobs.length === 0)', '100 − return;']);
  expect(await flagged(FAR)).toEqual(['40 close();']);
  expect(await flagged(WORDS)).toEqual(['runs 60 to 63 stalled']);
  expect(await texts(page.locator('.row', { hasText: 'run(jobs)' }))).toEqual(['101 99 run(jobs);']);

  const row = await spotOf(page, BLOCKER).locator('.row:has(.flag)').boundingBox();
  const card = await spotOf(page, BLOCKER).locator('.finding').boundingBox();
  expect(row.y - card.y).toBeCloseTo(4 * row.height, 0);
  expect(card.x).toBeGreaterThan(row.x + row.width);
  expect(await texts(spotOf(page, BLOCKER).locator('.row:has(.flag) .hljs-keyword'))).toEqual(['await']);
  expect(page.events).toEqual([]);
});

browserTest('among many long findings in one file, each is in sight together with its own lines', async () => {
  const page = await openPage(crowdedPage([20, 21, 23, 40, 60]), { viewport: { width: 1280, height: 700 } });
  for (const line of [20, 21, 23, 40, 60]) {
    await page.keyboard.press('j');
    expect(await focused(page)).toBe(`About L${line}`);
    const lit = page.locator('.row:has(.lit)');
    expect(await texts(lit)).toEqual([`${line} + L${line}`]);
    const [row, toolbar] = [await lit.boundingBox(), await page.locator('.toolbar').boundingBox()];
    expect(row.y).toBeGreaterThan(toolbar.y + toolbar.height);
    expect(row.y + row.height).toBeLessThan(700);
  }
});

/** Whether the start of this text is on the screen, with nothing drawn over it. */
const inSight = (page, text) =>
  page.evaluate((wanted) => {
    const { document } = globalThis as any;
    const holders = [...document.querySelectorAll('.place, .row > code, h4, strong')];
    return holders.some((each) => {
      const [{ left, top, width } = { left: 0, top: 0, width: 0 }] = each.getClientRects();
      return (
        each.textContent.startsWith(wanted) && width > 0 && each.contains(document.elementFromPoint(left + 5, top + 8))
      );
    });
  }, text);

for (const [width, height] of [
  [1100, 600],
  [820, 1100],
  [320, 568],
]) {
  const viewport = { width, height };

  browserTest(`at ${width}px, Next follows the index, and both show each finding's file and lines`, async () => {
    const page = await openPage(wordyPage(), { viewport });
    const links = await page.locator('.index a').all();
    expect(links).toHaveLength(12);
    for (const way of ['next', 'index']) {
      for (const link of links) {
        await (way === 'next' ? page.locator('#next') : link).dispatchEvent('click');
        const [title, place] = await link.locator('span:not(.badge), code').allTextContents();
        const [path, line] = place.split(':');
        const seen = await Promise.all([title, path, `L${line}(`].map((text) => inSight(page, text)));
        expect([await focused(page), place, seen]).toEqual([title, place, [true, true, true]]);
      }
    }
  });

  browserTest(`at ${width}px, every cell of every table is within the screen`, async () => {
    const page = await openPage(wordyPage(), { viewport });
    await expectNoSideScroll(page);
    const edges = await page
      .locator('td')
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    expect(edges).toHaveLength(2 * 3 + 6 * 7);
    expect(Math.min(...edges)).toBeGreaterThan(0);
    expect(Math.max(...edges)).toBeLessThan(width);
  });
}

browserTest('on a phone the first blocker is on the first screen, and Next stays within reach', async () => {
  const page = await openPage(wordyPage(), { viewport: { width: 320, height: 568 } });
  const title = await page.locator('#finding-1 h4').innerText();
  expect(await inSight(page, title)).toBe(true);
  await page.locator('.lead').click();
  expect(await focused(page)).toBe(title);
  const { y, height } = await page.locator('#next').boundingBox();
  expect([y > 0, y + height <= 568]).toEqual([true, true]);
  await expectAccessible(page);
});

browserTest('it shows the time line, the challenge, coverage, what was dropped and the cost', async () => {
  const page = await openPage(html);
  expect(await texts(page.locator('.time-line li'))).toEqual([
    '2024-03-02 0a1b0a1b Retry a send',
    '2024-03-09 9c1d9c1d Revert "Retry a send"',
    '2024-06-01 4ead4ead This change',
  ]);
  expect(await page.locator('#finding-1').innerText()).toContain('Upheld by openai:gpt. It holds.');
  expect(await texts(page.locator('#coverage tbody tr'))).toEqual([
    'src/batch jobs.ts renamed from src/batch.ts · now executable unreviewed by structure +12 −3',
    'logo.png modified skipped binary',
    'src/queue.ts modified given to the lenses +12 −3',
  ]);
  expect(await texts(page.locator('#dropped li'))).toEqual([
    'blocker Leaks a socket history · its quote is not in the file',
  ]);
  expect(await texts(page.locator('#cost tbody tr'))).toContain(
    'history anthropic:claude 3 12,000 8,000 900 no price set 14s',
  );
});

browserTest('the filters hide findings by severity and by lens, and say how many are left', async () => {
  const page = await openPage(html);
  const box = (name) => page.getByRole('checkbox', { name });
  await box('blocker').uncheck();
  expect(await titles(page)).toEqual([FAR, REMOVED, WORDS]);
  await box('history').uncheck();
  expect(await titles(page)).toEqual([FAR]);
  expect(await page.locator('.index li:visible, .flag:visible').count()).toBe(2);
  expect(await page.getByRole('status').innerText()).toBe('1 of 4 findings shown');
  await box('maintainability').uncheck();
  expect(await page.getByRole('button', { name: 'Next' }).isDisabled()).toBe(true);
  await box('history').check();
  expect(await titles(page)).toEqual([REMOVED, WORDS]);
});

browserTest('the keyboard alone skips ahead, filters, and steps through the findings', async () => {
  const page = await openPage(html);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab');
  expect(await page.locator(':focus').innerText()).toBe('Skip to the findings');
  await press('Enter', 'Tab', 'Tab');
  expect(await page.locator(':focus').getAttribute('value')).toBe('concern');
  expect(await page.evaluate('getComputedStyle(document.activeElement).outlineStyle')).toBe('solid');
  await press('Space', 'j');
  expect(await focused(page)).toBe(BLOCKER);

  await page.evaluate(`for (const file of document.querySelectorAll('.file:not(:focus-within)')) file.open = false`);
  await press('j');
  expect(await focused(page)).toBe(WORDS);
  expect(await page.getByRole('status').innerText()).toBe('Finding 2 of 2');
  await press('j', 'k');
  expect(await focused(page)).toBe(WORDS);
  await page.getByRole('button', { name: 'Previous' }).press('Enter');
  expect(await focused(page)).toBe(BLOCKER);
});

for (const [colorScheme, background] of [
  ['light', 'rgb(248, 248, 246)'],
  ['dark', 'rgb(17, 19, 22)'],
]) {
  browserTest(`the ${colorScheme} theme is accessible`, async () => {
    const page = await openPage(html, { colorScheme });
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(background);
    await expectAccessible(page);
  });
}

browserTest('with no JavaScript, on a phone, all of it can be read and no dead control is shown', async () => {
  const page = await openPage(html, { javaScriptEnabled: false, viewport: { width: 320, height: 640 } });
  expect(await titles(page)).toEqual([BLOCKER, FAR, REMOVED, WORDS]);
  expect(await page.locator('.toolbar').isVisible()).toBe(false);
  await expectNoSideScroll(page);
});

browserTest('its policy stops a script and a request that escaping would have missed', async () => {
  const page = await openPage(
    html.replace('<main>', '<main><script>alert(1)</script><link rel=stylesheet href=x.css>'),
  );
  const refusals = page.events.filter((event) => event.includes('Content Security Policy'));
  expect(refusals).toEqual([expect.stringContaining('script-src'), expect.stringContaining('style-src')]);
  expect(page.events.join()).not.toContain('dialog');
});

for (const colorScheme of ['light', 'dark']) {
  browserTest(`a proof can be copied to the letter, and read in the ${colorScheme} theme`, async () => {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const page = await openPage(renderHtml(provedReport(), noPageContext('')), { colorScheme, permissions });
    const copied: string[] = [];
    for (const button of await page.locator('.copy').all()) {
      await button.click();
      await button.getByText('Copied', { exact: true }).waitFor();
      copied.push(await page.evaluate('navigator.clipboard.readText()'));
    }
    expect(copied).toEqual([TEST, 'npx jest test/once.test.ts', PATCH, 'npm test']);
    await expectAccessible(page);
    await expectNoSideScroll(page);
    expect(page.events).toEqual([]);
  });
}
