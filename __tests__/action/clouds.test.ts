import { expect, test } from '@jest/globals';
import { SIGNED_OUT, awsKeys } from '../models/cloud-logins.js';
import { AWS } from '../support/model-server/bedrock.js';
import { scriptedPull } from './scripted-pull.js';

const INPUTS = { model: 'bedrock:m', 'anthropic-api-key': '' };

test.each([
  ['the input', { 'bedrock-api-key': AWS.apiKey }, SIGNED_OUT, [AWS.apiKey]],
  ['a sign-in step', {}, awsKeys(AWS.session), [AWS.session.secret, AWS.session.token]],
])('bedrock takes its credentials from %s, and the runner masks them', async (_, inputs, env, secrets) => {
  const pr = await scriptedPull();
  const { outputs, commands } = await pr.action({
    inputs: { ...INPUTS, ...inputs },
    env: { ...pr.model.env.bedrock, ...env },
  });
  expect([outputs.verdict, pr.model.refused]).toEqual(['passed', []]);
  expect(pr.model.requests[0].url).toMatch(/^\/model\/m\//);
  expect(commands('add-mask')).toEqual(expect.arrayContaining(secrets.map((secret) => `::add-mask::${secret}`)));
});

test.each([
  ['is left to the follow-up for a fork', true, 'follow-up workflow takes over', []],
  ['is an error with its cure for a branch', false, 'configure-aws-credentials', ['error']],
])('a run that could not sign in %s', async (_, fork, message, states) => {
  const pr = await scriptedPull(undefined, { fields: { fork } });
  const { code, commands } = await pr.action({ inputs: INPUTS, env: { ...pr.model.env.bedrock, ...SIGNED_OUT } });
  expect([code, commands('error')]).toEqual([1, [expect.stringContaining(message)]]);
  expect(pr.github.statesOf(pr.head).slice(-1)).toEqual(states);
});
