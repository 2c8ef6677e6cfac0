import { expect } from '@jest/globals';
import { parseYaml } from '../../../src/config/yaml/parse-yaml.js';
import { defaultPolicy, policyField } from '../../../src/drive/actions/policy.js';
import { checkAction, runAction } from '../../../src/drive/actions/run-action.js';
import { chooseIsolation } from '../../../src/sandbox/isolation/choose-isolation.js';
import { TestRepo } from '../../support/repo.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

export const never = new AbortController().signal;

export const readPolicy = (text) => parseYaml({ file: 'policy.yaml', text }, policyField);

/** A workspace with `files`, under a policy of these `actions`, or under none. `env` is the runner's. */
export async function openActions(actions = null, files = {}, env: any = { PATH: '' }) {
  const policy = actions ? policyField.parse({ actions }) : defaultPolicy;
  const workspace = new TestRepo(tempDir()).write(files);
  const isolation = await chooseIsolation('none', cleanEnv(), never);
  const folders = { workspace: workspace.dir, buildDir: tempDir(), scratchDir: tempDir() };
  const shell = await isolation.shell({ ...folders, readable: [], env: {} });
  const images = [];
  const facts = { all: () => images, record: async (image) => void images.push(image) };
  const context = { shell, policy, images: facts, env, network: true, log: () => undefined, signal: never };
  const run = (type, params, more = {}) => runAction({ type, params }, { ...context, ...more });
  /** Each problem as `param: message`. */
  const check = async (type, params, earlier = []) => {
    const problems = await checkAction({ type, params }, policy, { env, root: workspace.dir, signal: never, earlier });
    return problems.map(({ param, message }) => `${param.join('.')}: ${message}`);
  };
  return { dir: workspace.dir, workspace, images, run, check };
}

/** One problem that matches `why`, or none if that is null. */
export const problemsLike = (why) => (why ? [expect.stringMatching(why)] : []);
