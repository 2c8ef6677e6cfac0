import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadCredentialScanner } from '../../src/system/secrets/load-credential-scanner.js';
import { seeded } from '../support/seeded.js';

const PRESET = '../../node_modules/@secretlint/secretlint-rule-preset-recommend/module/index.js';

// The samples come from the installed rules, so an upgrade that adds a prefix fails here.
test('a hint hides nothing that its rule finds', async () => {
  const source = readFileSync(new URL(PRESET, import.meta.url), 'utf8');
  const patterns = [...source.matchAll(/= \/\(\?<!\\p\{L\}\)(.+?)(?:\(\?![^)]+\))?\/gu;/g)].map(([, body]) => body);
  const samples = [
    ...patterns.flatMap((body) => fc.sample(fc.stringMatching(new RegExp(`^${body}$`)), seeded(20))),
    `_authToken=${'a1'.repeat(18)}`,
    `https://${'a1'.repeat(20)}:x-oauth-basic@github.com/`,
  ];
  const [plain, hinted] = [await loadCredentialScanner({}), await loadCredentialScanner()];
  expect(samples.map(hinted)).toEqual(samples.map(plain));
  expect(patterns).toHaveLength(source.split('/(?<!\\p{L})').length - 1);
  expect(new Set(samples.flatMap(plain).map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(15);
});
