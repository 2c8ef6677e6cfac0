import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { allProbes } from '../../src/probes/all-probes.js';
import { projectRoot } from '../support/run-bundle.js';

test('the manual lists every rule with its default severity and options', () => {
  const rows = readFileSync(join(projectRoot, 'docs/probes.md'), 'utf8').matchAll(
    /^\| `(\S+)` +\| (\w+) .*\|(.*)\|$/gm,
  );
  const options = (probe) =>
    Object.entries(probe.options ?? {}).map(([name, value]) => `\`${name}: ${Number(value)}\``);
  expect(Object.fromEntries([...rows].map(([, rule, severity, listed]) => [rule, [severity, listed.trim()]]))).toEqual(
    Object.fromEntries(allProbes.map((probe) => [probe.rule, [probe.severity, options(probe).join(', ')]])),
  );
});
