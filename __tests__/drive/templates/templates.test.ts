import { expect, test } from '@jest/globals';
import { fillCommand, fillParams, fillText } from '../../../src/drive/templates/fill-templates.js';

const values = new Map([
  ['a', '{{b}} $& $1'],
  ['b', 'B'],
  ['steps.build-1.output', 'built'],
]);

test('fills each template once', () => {
  expect(fillText('{{a}}, {{ b }}, {{steps.build-1.output}}, $(date)', values)).toBe('{{b}} $& $1, B, built, $(date)');
});

test('fills the text in parameters at any depth, and no key', () => {
  expect(fillParams({ '{{b}}': '{{b}}', list: ['{{a}}', { deep: '{{b}}' }], none: null }, values)).toEqual({
    '{{b}}': 'B',
    list: ['{{b}} $& $1', { deep: 'B' }],
    none: null,
  });
});

test.each(['${{ b }}', '${{secrets.TOKEN}}', '{{.Id}}', '{{json .}}', '{{if .A}}a{{else}}b{{ end }}', '{{}}', '{{1}}'])(
  'leaves %s alone',
  (text) => {
    expect(fillText(text, values)).toBe(text);
    expect(fillCommand(`echo '${text}'`, values)).toEqual({
      argv: expect.arrayContaining([`echo '${text}'`]),
      env: {},
    });
  },
);

test('a template with no value is a failure, not empty text', () => {
  expect(() => fillText('{{c}}', values)).toThrow('{{c}} has no value');
  expect(() => fillCommand('rm -r {{c}}/', values)).toThrow('{{c}} has no value');
});
