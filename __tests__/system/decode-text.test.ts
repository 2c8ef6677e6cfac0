import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { decodeText, splitLines } from '../../src/system/decode-text.js';

const wide = (text) => Buffer.from(text, 'utf16le');
const JAPANESE = '// こんにちは、世界。上を向いて歩こう\n';

test.each([
  ['nothing', Buffer.alloc(0), '', 'UTF-8'],
  ['UTF-8 with a mark', Buffer.from('\uFEFFé\n'), 'é\n', 'UTF-8'],
  ['Latin-1', Buffer.from('café\n', 'latin1'), 'café\n', 'Latin-1'],
  ['one stray byte', Buffer.from('a = 1\n// \xe9\n', 'latin1'), 'a = 1\n// é\n', 'Latin-1'],
  [
    'code with a NUL where UTF-16 would have one',
    Buffer.from('MZ = "é" # of a kind\0'),
    'MZ = "é" # of a kind\0',
    'UTF-8',
  ],
  ['UTF-16LE', wide(`\uFEFF${JAPANESE}`), JAPANESE, 'UTF-16'],
  ['UTF-16BE', wide('\uFEFFé = 1\n').swap16(), 'é = 1\n', 'UTF-16'],
  ['UTF-16 with no mark', wide('int a;\n'), 'int a;\n', 'UTF-16'],
  ['a stray NUL', Buffer.from('run(command) // \0'), 'run(command) // \0', 'UTF-8'],
])('decodes %s', (_, bytes, text, encoding) => {
  expect(decodeText(bytes)).toEqual({ text, encoding });
});

test('archives, padding and PDFs are not text', () => {
  for (const bytes of [gzipSync('text'), Buffer.alloc(512), Buffer.from('%PDF-1.4\n')]) {
    expect(decodeText(bytes)).toBeNull();
  }
});

test('a false byte order mark does not turn a script into noise', () => {
  const script = Buffer.from('\xff\xfe\nrun the command | sh\n#\0', 'latin1');
  expect(script.length % 2).toBe(0);
  expect(decodeText(script, true)?.text).toContain('run the command | sh');
});

test('a byte order mark before an odd number of bytes is false', () => {
  const script = Buffer.from('\xff\xfe\n<<<<<<< HEAD\nX=1\n#\0\n', 'latin1');
  expect(script.length % 2).toBe(1);
  expect(decodeText(script, true)?.text).toContain('<<<<<<< HEAD');
});

test('UTF-16 with no mark may go on in another script', () => {
  const text = 'a line of plain words\n'.repeat(300) + JAPANESE.repeat(200);
  expect(decodeText(wide(text))).toEqual({ text, encoding: 'UTF-16' });
});

test('lines are counted as git counts them', () => {
  expect(['', '\n', 'a', 'a\r\nb\rc\n\n'].map(splitLines)).toEqual([[], [''], ['a'], ['a', 'b\rc', '']]);
});
