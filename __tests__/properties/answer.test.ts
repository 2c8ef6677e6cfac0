import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { extractJson } from '../../src/models/extract-json.js';
import { parseAnswer } from '../../src/review/lens/parse-answer.js';
import { seeded } from '../support/seeded.js';

const EMPTY = '{"summary": "Fine.", "findings": []}';
const MARKS = [...'{}[]",:\\`\n\t\'aé'.split(''), '\n```', '<think>', '</think>'];
const words = fc.string({ unit: fc.constantFrom(...MARKS, EMPTY, '"severity": "blocker"'), maxLength: 6 });
const finding = fc.record({ severity: fc.constantFrom('blocker', 'concern', 'note'), body: words, quote: words });
const answers = fc.record({
  summary: words,
  findings: fc
    .array(finding, { maxLength: 3 })
    .map((all) => all.map((each, i) => ({ title: `${i}`.repeat(4), ...each }))),
});
const wrapping = fc.constantFrom(
  ['', ''],
  ['Here it is:\n```json\n', '\n```\nThat is all.'],
  [`<think>Perhaps ${EMPTY}, or {"findings": [</think>\n`, ''],
  [`The change holds ${EMPTY}, but I say:\n`, ''],
  ['', `\nThe change asks for ${EMPTY}`],
);

/** JSON as models write it: with trailing commas, any spacing, and line breaks and tabs left in strings. */
function sloppy(value, space) {
  const list = (open, items, close) => `${open}${items.map((item) => `${space}${item},`).join('')}${space}${close}`;
  if (Array.isArray(value))
    return list(
      '[',
      value.map((item) => sloppy(item, space)),
      ']',
    );
  if (typeof value === 'string') return `"${value.replace(/["\\]/g, '\\$&')}"`;
  return list(
    '{',
    Object.entries(value).map(([key, item]) => `"${key}":${space}${sloppy(item, space)}`),
    '}',
  );
}

const anyAnswers = fc.record({
  summary: fc.string({ unit: fc.constantFrom(...'{}[]",:\\`\n a'.split(''), '```', '</think>') }),
  findings: fc.array(fc.jsonValue()),
});
const extract = (text) => extractJson(text, (value: any) => 'findings' in value);
const prose = fc.string({ unit: fc.constantFrom('word ', '"', "it's ", '}', '{ x; ', '\n', '```\n', ': ', ', ') });

test('any answer survives any prose around it', () => {
  const property = fc.property(anyAnswers, prose, prose, fc.nat(2), (answer, before, after, indent) => {
    const json = JSON.stringify(answer, null, indent);
    expect(extract(before + json + after)).toEqual([JSON.parse(json)]);
  });
  fc.assert(property, seeded(500));
});

test('no truncation of an answer yields one of its parts', () => {
  const property = fc.property(fc.array(anyAnswers, { minLength: 1 }), fc.nat(), fc.nat(2), (findings, cut, indent) => {
    const json = JSON.stringify({ findings }, null, indent);
    expect(extract(json.slice(0, cut % json.length))).toEqual([]);
  });
  fc.assert(property, seeded(500));
});

test('the slips that have one reading change nothing', () => {
  const property = fc.property(answers, fc.constantFrom('', ' ', '\r\n\t '), (answer, space) => {
    expect(extractJson(sloppy(answer, space), () => true)).toEqual([answer]);
  });
  fc.assert(property, seeded(500));
});

test('every finding is read, whatever surrounds the answer or is quoted in it', () => {
  const property = fc.property(answers, wrapping, fc.nat(2), (answer, [before, after], indent) => {
    const { findings, problem } = parseAnswer(before + JSON.stringify(answer, null, indent) + after);
    expect({ findings, problem }).toMatchObject({ findings: answer.findings, problem: null });
  });
  fc.assert(property, seeded(500));
});

test('a damaged answer is refused, or keeps every blocker', () => {
  const blockersIn = ({ findings }) => findings.filter(({ severity }) => severity === 'blocker').length;
  const damage = fc.tuple(
    fc.noBias(fc.nat()),
    fc.constantFrom(0, 1, 1, Infinity),
    fc.constantFrom('', '', '"', ...MARKS),
  );
  const property = fc.property(
    answers,
    wrapping,
    fc.nat(2),
    damage,
    (answer, [before, after], indent, [at, lost, added]) => {
      const json = JSON.stringify(answer, null, indent);
      // A cut before the first key leaves nothing to show that an answer had begun.
      const place = lost === Infinity ? 16 + (at % (json.length - 16)) : at % json.length;
      const read = parseAnswer(before + json.slice(0, place) + added + (json + after).slice(place + lost));
      expect(read.problem === null ? blockersIn(read) : Infinity).toBeGreaterThanOrEqual(blockersIn(answer));
    },
  );
  fc.assert(property, seeded(1000));
});

test('an answer that breaks off before its list is not replaced by an empty one that it quotes', () => {
  expect(parseAnswer(`The change holds ${EMPTY}, but I say:\n{"summary": "It sends tw`).problem).toContain('broken');
});
