import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { expected, list, text } from '../../config/parsing.js';
import { StepFailure, resolveInside } from '../../sandbox/index.js';
import { clipStart } from '../../system/index.js';
import { BREADTH } from './action.js';
import { type Action, type LimitsOf, defineAction } from './define-action.js';
import { NO_NETWORK, matchesWildcard, notListed, withTimeLimit } from './limits.js';
import { pathParameter, seconds, textParameter, withDefault } from './parameters.js';
import { hostField, isCleartext, isHostListed, urlField } from './web/addresses.js';

const A_REF = 'a branch, tag or full commit id';
const A_PATTERN = 'a URL whose path may hold *, such as https://github.com/acme/*';
const refField = text(A_REF, (ref) => (/^[\p{L}\w][\p{L}\w./@+-]*$/u.test(ref) ? null : expected(A_REF, ref)));
const patternField = text(A_PATTERN, (url) => (/^\w+:\/\/[^/*]*\//.test(url) ? null : expected(A_PATTERN, url)));

const limitFields = {
  allowed_hosts: z._default(list(hostField), []),
  allowed_urls: z._default(list(patternField), []),
  max_time_sec: z._default(seconds, 600),
};

export const gitClone: Action = defineAction({
  type: 'git.clone',
  description: "Puts the files of one commit of another repository in a new folder. Gives the commit's id.",
  traits: { breadth: BREADTH.clones },
  parameters: {
    url: textParameter('The repository', urlField(['https', 'http', 'file'])),
    path: pathParameter('A new or empty folder'),
    ref: withDefault(textParameter('A branch, tag or full commit id', refField), 'HEAD'),
  },
  limits: limitFields,
  refusals: { url: refuseUrl },
  async run({ url, path, ref }, limits, { shell, network, log, signal }) {
    const local = url.protocol === 'file:';
    if (!local && !network) throw new StepFailure(NO_NETWORK);
    const folder = await resolveInside(shell.workspace, path);
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw new StepFailure(`${path} is not empty. Name a new folder.`);

    // With a .git in it, the folder would reach the next step as a pointer with no files.
    const gitDir = join(shell.scratchDir, `clone-${randomUUID()}`);
    // A step's own git config could rewrite the URL, and a redirect could lead to a host that is not allowed.
    const env = {
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_ALLOW_PROTOCOL: url.protocol.slice(0, -1),
      GIT_TERMINAL_PROMPT: '0',
    };
    const common = ['git', '-c', 'http.followRedirects=false', `--git-dir=${gitDir}`];
    const options = { env, log, network, readable: local ? [fileURLToPath(url)] : [] };
    return withTimeLimit(
      { seconds: limits.max_time_sec, key: "the policy's max_time_sec" },
      signal,
      async (bounded) => {
        const git = async (...args: string[]): Promise<string> => {
          const { code, stdout, stderr } = await shell.exec([...common, ...args], { ...options, signal: bounded });
          if (code === 0) return stdout.trim();
          const cure = 'Check both. No credential is sent, and no redirect is followed.';
          throw new StepFailure(
            `${ref} of ${url.href} could not be cloned. ${cure}\n${clipStart(stderr.trim(), 1000)}`,
          );
        };
        await git('init', '--quiet', '--bare');
        await git('fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', url.href, ref);
        await git(`--work-tree=${folder}`, 'checkout', '--quiet', '--detach', 'FETCH_HEAD');
        return { output: await git('rev-parse', 'HEAD') };
      },
    );
  },
});

function refuseUrl(url: URL, { allowed_hosts, allowed_urls }: LimitsOf<typeof limitFields>): string | null {
  // A server may decode these into a path that the pattern does not cover.
  if (/[?#]|%(2f|5c|2e|25|00)/i.test(url.href))
    return 'This URL has a query or an encoded separator. Give the plain one.';
  const bare = (address: string): string => address.replace(/(\.git)?\/?$/, '');
  if (allowed_urls.some((pattern) => matchesWildcard(bare(pattern), bare(url.href)))) return null;
  const byHost = url.protocol !== 'file:' && !isCleartext(url);
  if (byHost && isHostListed(url, allowed_hosts)) return null;
  return byHost
    ? notListed(url.href, 'allowed_hosts or allowed_urls', [...allowed_hosts, ...allowed_urls])
    : notListed(url.href, 'allowed_urls', allowed_urls);
}
