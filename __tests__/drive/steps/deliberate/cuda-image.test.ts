// oxlint-disable jest/no-standalone-expect -- the rule does not know `slowTestWith`
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parseWorkflow } from '../../../../src/drive/workflow/parse-workflow.js';
import { driveProject } from '../../../support/drive.js';
import { slowTestWith } from '../../../support/tools.js';
import { ENGINE_TOOLS, privateEngine } from '../../actions/private-engine.js';
import { approve, call, plan, scriptedModels, servePage, write } from './support.js';

const text = readFileSync('workflows/cuda-image.yaml', 'utf8');
const BASE = 'nvidia/cuda:13.0.2-devel-ubuntu24.04';

test('the shipped workflow parses', () => {
  const files = { workflow: { file: 'cuda-image.yaml', text }, policy: null };
  const choices = { workflow: null, vars: {}, models: [] };
  expect(parseWorkflow(files, choices, { root: '/', startDir: '/', home: '/' }).problems).toEqual([]);
});

/** The base is busybox, so the plan supplies scripts in place of the toolkit. The second says what the first was asked. */
const TOOLKIT = {
  nvcc: '#!/bin/sh\nbusybox mkdir -p /usr/local/bin\necho "$1" > /arch\nbusybox cp /bin/echo-stand-in "$3"\n',
  cuobjdump: '#!/bin/sh\ncat /arch\n',
  'echo-stand-in': '#!/bin/sh\necho the application ran\n',
};

slowTestWith(...ENGINE_TOOLS)(
  'it builds an application on the agreed base, after one failed build',
  async () => {
    const engine = privateEngine();
    try {
      engine.importBusybox(`docker.io/${BASE}`);
      const { host, url } = await servePage(BASE);
      const local = text
        .replace(/https:\/\/hub\.docker\.com[^']*/, url)
        .replace(/allowed_domains: \[.*?\]/, `allowed_domains: ['${host}']`)
        .replace('pull: true', 'network: false');
      const build = (name) =>
        call('docker.build', { context_path: `images/cuda/${name}`, image_tag: `cuda-image/${name}:latest` });
      const planOn = (from) =>
        plan(
          ...Object.entries(TOOLKIT).map(([name, script]) => write(`images/cuda/base/bin/${name}`, script)),
          write('images/cuda/base/Dockerfile', `FROM ${from}\nCOPY --chmod=755 bin/ /bin/\n`),
          build('base'),
          build('app'),
        );
      const { seen, env } = await scriptedModels({
        proposer: [planOn('nvidia/cuda:11.0.3-devel-ubuntu20.04'), planOn(BASE)],
        critic: [approve('Is it new enough?'), approve()],
      });
      const { drive } = driveProject([], { files: { 'drive.yaml': `${local}\nsandbox: { isolation: none }\n` } });
      const { report, steps } = await drive(undefined, { ...engine.env, ...env });
      expect(report).toMatchObject({ reason: null, status: 'completed', flags: [] });
      expect(seen.proposer[0].system + seen.proposer[0].text).toContain(`<tags>${BASE}</tags>`);
      expect(seen.proposer[1].text).toMatch(/docker.build failed.*\n.*11\.0\.3/);
      expect(steps.smoke.output).toContain('the application ran');
    } finally {
      engine.close();
    }
  },
  300_000,
);
