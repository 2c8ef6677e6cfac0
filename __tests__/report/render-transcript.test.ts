import { describe, expect, test } from '@jest/globals';
import { renderTranscript } from '../../src/report/markdown/render-transcript.js';
import { BASE, HEAD, aFinding, aLens, aReport } from '../support/sample-report.js';
import { slowTest } from '../support/tiers.js';
import { REVERT, busyReport } from './busy-report.js';
import { gfm } from './hostile.js';

const report = busyReport();
const [passing, failing, erring] = report.lenses;
const blobUrl = 'https://github.example/o/r';

test.each([
  [passing, '## maintainability lens — PASS', 'REVIEW_PASSED'],
  [failing, '## history lens — FAIL', 'REVIEW_FAILED'],
  [erring, '## structure lens — ERROR', 'REVIEW_ERROR'],
])('opens with the heading and ends with the token (%#)', (lens, heading, token) => {
  const lines = renderTranscript(report, lens).split('\n');
  expect([lines[0], lines.at(-1)]).toEqual([heading, token]);
});

test('shows every part of a lens', () => expect(renderTranscript(report, failing)).toMatchSnapshot());

test('says that there are no blockers, and that no model read the files', () => {
  const text = renderTranscript(report, passing);
  expect(text).toContain('### Blockers\n\nNone');
  expect(text).toContain('seen only by probes');
  expect(text).not.toContain('### Concerns');
});

test('gives the error, and does not claim that everything was read', () => {
  const text = renderTranscript(report, erring);
  expect(text).toContain('The provider answered 401. Check OPENAI_API_KEY.');
  expect(text).not.toContain('What this lens read');
});

describe('links', () => {
  test('are pinned to the commit of the side, under the path that the file had there', () => {
    const html = gfm.render(renderTranscript(report, failing, { blobUrl }));
    for (const target of [
      `blob/${HEAD}/src/queue.ts#L12`,
      `blob/${BASE}/src/batch.ts#L99-L100`,
      `blob/${REVERT}/docs/incidents.md?plain=1#L4`,
      `commit/${REVERT}`,
      'issues/63',
    ]) {
      expect(html).toContain(`href="${blobUrl}/${target}"`);
    }
  });

  test('encode the path', () => {
    const lens = aLens({ findings: [aFinding({ path: 'a b/(é)#]:.ts' })] });
    const html = gfm.render(renderTranscript(report, lens, { blobUrl }));
    expect(html).toContain('/a%20b/%28%C3%A9%29%23%5D%3A.ts#L12"><code>a b/(é)#]:.ts:12</code>');
  });

  test('do not lead to uncommitted work', () => {
    expect(renderTranscript(aReport({ change: { uncommitted: true } }), failing, { blobUrl })).not.toContain(HEAD);
  });
});

describe('maxLength', () => {
  slowTest('gives up folded lists, then notes, then concerns, then details, then blockers', () => {
    const parts = ['<details>', 'overstates', 'Removes the guard', 'Never retry', 'in March', 'Brings back'];
    const lost = [];
    for (let maxLength = 3000; maxLength >= 13; maxLength -= 7) {
      const text = renderTranscript(report, failing, { maxLength });
      expect(text.length).toBeLessThanOrEqual(maxLength);
      expect(text.split('\n').at(-1)).toBe('REVIEW_FAILED');
      expect(text).not.toContain('None');
      const [next, ...others] = parts.filter((part) => !lost.includes(part) && !text.includes(part));
      if (next) lost.push(next, ...others.map(() => 'lost together'));
    }
    expect(lost).toEqual(parts);
  });

  slowTest('keeps every blocker of a huge transcript, and says what is missing', () => {
    const many = (severity) =>
      Array.from({ length: 60 }, (_, i) =>
        aFinding({ severity, title: `${severity} ${i}.`, body: 'word '.repeat(900) }),
      );
    const lens = aLens({ findings: [...many('blocker'), ...many('note')] });
    const text = renderTranscript(report, lens, { maxLength: 65_536 });
    expect(text.length).toBeLessThanOrEqual(65_536);
    expect(text.match(/blocker \d+\./g)).toHaveLength(60);
    expect(text).toContain("60 notes, the blockers' details. The whole is in the job summary or the report files.");
  });

  test('never leaves part of a token', () => expect(renderTranscript(report, passing, { maxLength: 12 })).toBe(''));
});
