import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatComment, parseHeader, replaceHeader } from '../../src/publish/comments/comment-format.js';
import { MOST_ENTRIES, formatInline, parseInline } from '../../src/publish/inline/inline-format.js';
import { placeOf } from '../../src/publish/inline/place-finding.js';
import { entryOf } from '../../src/publish/inline/plan-inline.js';
import { decodeMemories } from '../../src/publish/memory/stored-memories.js';
import { decodeMemory, encodeMemory } from '../../src/review/memory/encode-memory.js';
import { gfm, hostileText } from '../report/hostile.js';
import { aFinding, aReport } from '../support/sample-report.js';
import { seeded } from '../support/seeded.js';

const text = fc.oneof(
  hostileText,
  fc.constantFrom(' -->', '$&', '\n\n<!-- swarm-end -->', '<!-- swarm-title: 1 -->\n'),
);
const lensName = fc.stringMatching(/^[a-z][a-z\d-]{0,20}$/);
const commit = fc.stringMatching(/^[\da-f]{40}$/);
const headers = fc.record({
  lens: fc.option(lensName),
  state: fc.record({
    version: fc.constant(1 as const),
    head: commit,
    local: fc.boolean(),
    partial: fc.boolean(),
    approved: fc.option(text),
    memory: fc.array(fc.record({ lens: lensName, serial: fc.nat(), data: text }), { maxLength: 3 }),
  }),
});
const findings = fc
  .record({
    id: fc.stringMatching(/^[\da-f]{8}$/),
    severity: fc.constantFrom('blocker', 'concern', 'note'),
    title: text,
    body: text,
    quote: text,
    suggestion: fc.option(text),
  })
  .map((fields) => aFinding(fields));

/** As GitHub gives a body back: through UTF-8, trimmed, and with CRLF once it has been saved in a browser. */
const stored = (body, crlf) =>
  Buffer.from(crlf ? body.replaceAll('\n', '\r\n') : body)
    .toString()
    .trim();

test('a header reads back, stays out of sight, and can be replaced alone', () => {
  const property = fc.property(headers, headers, text, fc.boolean(), (header, other, shown, crlf) => {
    const body = formatComment(header, () => shown);
    expect(parseHeader(stored(body, crlf))).toEqual(header);
    const hidden = gfm.parse(body, {}).slice(0, 2);
    expect(hidden.map(({ content }) => content)).toEqual(Array(2).fill(expect.stringMatching(/^<!--[^>]*-->\n$/)));
    const replaced = replaceHeader(body, other);
    expect(parseHeader(stored(replaced, crlf))).toEqual(other);
    expect(replaceHeader(replaced, header)).toBe(body);
  });
  fc.assert(property, seeded(300));
});

const memories = fc.record({ head: commit, all: fc.array(findings, { maxLength: 8 }) }).map(({ head, all }) => ({
  head,
  reviewed: null,
  findings: all.map((finding) => ({ finding, seenAt: { base: head, head } })),
  probed: [],
  before: null,
}));

test('what a lens remembers comes back from its comment', () => {
  const property = fc.property(headers, lensName, memories, fc.boolean(), ({ state }, lens, memory, crlf) => {
    const kept = [{ lens, serial: 1, data: encodeMemory(memory, Infinity) }];
    const body = formatComment({ lens, state: { ...state, memory: kept } }, (room) => 'x'.repeat(room));
    expect(body).toHaveLength(65_536);
    expect(decodeMemories([parseHeader(stored(body, crlf)) as any])).toEqual(new Map([[lens, memory]]));
  });
  fc.assert(property, seeded(100));
});

test('in any room, a memory stays readable, and gives up blockers last and never all', () => {
  const idsIn = (memory, wanted) =>
    memory.findings.flatMap(({ finding }) => (wanted(finding.severity) ? finding.id : []));
  const property = fc.property(memories, fc.nat(2000), (memory, room) => {
    const data = encodeMemory(memory, room);
    const back = decodeMemory(data);
    const [had, has] = [memory, back].map((each) => idsIn(each, (severity) => severity === 'blocker'));
    const hasLesser = idsIn(back, (severity) => severity !== 'blocker').length > 0;
    expect(has).toEqual(hasLesser ? had : had.slice(0, Math.max(1, has.length)));
    expect(data.length <= room || has.length <= 1).toBe(true);
  });
  fc.assert(property, seeded(100));
});

test('an inline comment reads back, and writing it again changes nothing', () => {
  const linking = { change: aReport().change, blobUrl: 'https://github.com/acme/shop' };
  const entry = fc
    .tuple(findings, lensName, fc.constantFrom('open', 'open', 'fixed', 'withdrawn', 'dismissed', 'waived', 'lowered'))
    .map(([finding, lens, state]) => ({ ...entryOf(finding, lens, placeOf(finding), linking), state }));
  const entries = fc.array(entry, { minLength: 1, maxLength: MOST_ENTRIES });
  const contents = fc.record({ local: fc.boolean(), resolved: fc.boolean(), entries });
  const unordered = (content) => ({ ...content, entries: new Set(content.entries) });
  const property = fc.property(contents, fc.boolean(), (content, crlf) => {
    const body = formatInline(content);
    const back = parseInline(stored(body, crlf));
    expect(unordered(back)).toEqual(unordered(content));
    expect(formatInline(back)).toBe(body);
  });
  fc.assert(property, seeded(200));
});
