import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import { skipWaits } from '../../support/clock.js';
import { slowTest } from '../../support/tiers.js';
import { ask, hostSteps } from './hosted.js';

skipWaits();

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** It answers with `statuses` in turn, and then with 200. */
async function startSlack(...statuses) {
  const taken = [];
  const server = createServer((request, response) => {
    const status = statuses.shift() ?? 200;
    void text(request).then((body) => {
      if (status === 200) taken.push(JSON.parse(body).text);
      return response.writeHead(status).end();
    });
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { taken, url: `http://127.0.0.1:${(server.address() as any).port}/services/hook` };
}

slowTest('each park is announced once, through lost replies, a failure and other runners', async () => {
  const { action, github, issues } = await hostSteps([ask('first', 'Tell <!channel>?'), ask('second', 'And then?')]);
  const slack = await startSlack(500);
  const options = { inputs: { 'slack-webhook': slack.url } };
  github.fault('POST /issues', 'lost-reply');
  const parked = await action({}, options);
  expect(parked.code).toBe(0);
  expect(parked.commands('warning')).toEqual([expect.stringContaining('Slack answered 500')]);
  const { run } = parked.outputs;
  await action({ run }, options);
  expect((await action({ run }, options)).outputs.status).toBe('parked');
  expect([issues().length, github.comments]).toEqual([1, []]);
  expect(slack.taken).toEqual([expect.stringContaining('Tell &lt;!channel&gt;?')]);

  github.fault('POST /comments', 'lost-reply');
  await action({ run, answer: 'No' }, options);
  expect([issues().length, slack.taken.length]).toEqual([1, 2]);
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('And then?') }]);
});

test('a laptop posts and pushes nothing unless it is asked to', async () => {
  const { cli, remote, github, issues, runRefs } = await hostSteps([ask('approve')]);
  const slack = await startSlack();
  const laptop = { clone: remote.clone(), env: { SLACK_WEBHOOK_URL: slack.url } };
  expect((await cli(['run', 'drive.yaml'], laptop)).code).toBe(75);
  expect([github.requests, slack.taken]).toEqual([[], []]);

  github.fault('POST /issues', 'hour-limit');
  const refused = await cli(['resume', 'latest', '--announce'], laptop);
  expect(refused).toMatchObject({ code: 75, stderr: expect.stringContaining('not announced on GitHub') });
  await cli(['resume', 'latest', '--announce'], laptop);
  expect([issues().length, slack.taken.length, runRefs()]).toEqual([1, 1, []]);
  expect((await cli(['answer', 'latest', 'yes'], laptop)).code).toBe(0);
  expect(issues()[0].state).toBe('closed');
});
