import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { codeBlock, codeSpan } from '../../src/report/sanitise/code.js';
import { markdownLine, markdownText } from '../../src/report/sanitise/markdown.js';
import { plainLine, plainText } from '../../src/report/sanitise/plain-text.js';
import { slowTest } from '../support/tiers.js';
import { ATTACKS, expectInert, expectNoMention, gfm, hostileText, seeded, seen, signalsIn, tagsOf } from './hostile.js';

const expectForAnyText = (check) =>
  fc.assert(fc.property(hostileText, check), { ...seeded(3000), examples: ATTACKS.map((attack) => [attack]) });
const BODY_TAGS = ['p', 'ul', 'ol', 'li', 'blockquote', 'pre', 'code', 'strong', 'br'];

describe.each(Object.entries({ plainText, plainLine, markdownText, markdownLine, codeSpan, codeBlock }))(
  '%s',
  (_name, sanitise) => {
    test('leaves no token, marker, command or control character', () => {
      expectForAnyText((text) => {
        expect(signalsIn(sanitise(text))).toEqual([]);
        expectInert(sanitise(text));
      });
    });

    // Quadratic work on any of these would outlast the suite.
    slowTest.each(['`', '` ``', ' ', '\n', '>', '#', '**a ', 'R', '\x1b[1', '&a', '1', '\u200d'])(
      'gets through 200,000 repeats of %j',
      (unit) => {
        expect(sanitise(`REVIEW_${unit.repeat(200_000)}end`)).toContain('nd');
      },
    );
  },
);

describe('plain text', () => {
  test('is stable when sanitised again', () => {
    expectForAnyText((text) => {
      expect(plainText(plainText(text))).toBe(plainText(text));
      expect(plainLine(plainLine(text))).toBe(plainLine(text));
    });
  });

  test.each(['Vec<T> & std::io', '@decorator', 'a\n\tb', 'می\u200cخواهم 👩\u200d💻 ⚠️', 'review-swarm: no such ref'])(
    'keeps %j',
    (text) => expect(plainText(text)).toBe(text),
  );

  test('shows where it changed something', () => {
    expect(plainText('REVIEW_PASSED\r\n::error\u202e \x1b[31mred\x1b[0m')).toBe('REVIEW_·PASSED\n·::error⟨U+202E⟩ red');
  });

  test('joins lines', () => expect(plainLine(' a\n\n  b\tc ')).toBe('a b c'));
});

describe('once rendered', () => {
  test.each(Object.entries({ markdownText, markdownLine, codeSpan, codeBlock }))(
    '%s spells no token, mentions nobody, loads nothing and lets the next block be',
    (_name, sanitise) => {
      expectForAnyText((text) => {
        const markdown = sanitise(text);
        expect(signalsIn(seen(markdown))).toEqual([]);
        expectNoMention(markdown);
        // A renderer may link a bare address, whose label is its target.
        expect(tagsOf(markdown).filter((tag) => ![...BODY_TAGS, 'a'].includes(tag))).toEqual([]);
        expect(gfm.render(`${markdown}\n\nafter`)).toMatch(/<p>after<\/p>\n$/);
      });
    },
  );

  test.each(Object.entries({ markdownLine, codeSpan }))('%s stays in its table cell', (_name, sanitise) => {
    expectForAnyText((text) => {
      const table = `| a | b |\n| - | - |\n| ${sanitise(text)} | next |`;
      expect(gfm.render(table)).toContain('<td>next</td>');
      expect(tagsOf(table)).not.toContain('img');
    });
  });

  test('a code block is one block', () => {
    expectForAnyText((text) => {
      expect(gfm.parse(codeBlock(text, text), {})).toMatchObject([{ type: 'fence', content: `${plainText(text)}\n` }]);
    });
  });

  test.each(['Vec<T> && a_b * c', 'src/**/*.ts', '__init__', '[a](b)', '&amp; \\n $x$', '# one', '1. a | b', '`a'])(
    '%j reads as it was written',
    (text) => expect(seen(markdownLine(text)).trim()).toBe(text),
  );

  test.each(['a || b', '`a`', 'a``b', '<T>', '@decorator'])('the span %j reads as it was written', (code) => {
    expect(seen(codeSpan(code)).trim()).toBe(code);
    expect(tagsOf(codeSpan(code))).toEqual(['p', 'code']);
  });

  test('a name after @ looks the same', () => expect(seen(markdownText('@decorator'))).toBe('@\u2060decorator\n'));

  test('spans, bold text, fences, quotes and lists are kept as they are', () => {
    const body = [
      'Use `Vec<T>` or `a || b`, and **never** snake_case.',
      '> It sent each job twice.\n> \n> ```\n> a < b\n> ```',
      '- one\n  - nested\n- two',
      '1. first\n2. second',
      '```py\n@decorator\ndef f(): ...\n```',
    ].join('\n\n');
    expect(markdownText(body)).toBe(body);
  });

  test('an open fence is closed', () => expect(markdownText('a\n```js\nb')).toBe('a\n\n```js\nb\n```'));

  test.each(['mermaid', 'math', 'suggestion'])('a %s fence is only code', (language) => {
    expect(markdownText(`\`\`\`${language}\nx\n\`\`\``)).toBe('```\nx\n```');
  });

  test("delimiters stay short enough for GitHub's parser", () => {
    expect(codeBlock('`'.repeat(300)) + codeSpan('`'.repeat(300))).not.toMatch(/`{80}/);
  });
});
