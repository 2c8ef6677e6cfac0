import { devNull } from 'node:os';
import type { Remote } from '../target.js';

/** The config with which git knows a remote as `name`, and logs in to it. */
export function remoteSettings(name: string, { url, token }: Remote): [string, string][] {
  const settings: [string, string][] = [
    [`remote.${name}.url`, url],
    ['core.hooksPath', devNull],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '120'],
  ];
  if (!token || !/^https?:/.test(url)) return settings;
  const key = `http.${url}.extraHeader`;
  const login = Buffer.from(`x-access-token:${token}`).toString('base64');
  // The empty value drops a header that the checkout left behind; GitHub refuses a request that has two.
  return [...settings, [key, ''], [key, `Authorization: Basic ${login}`]];
}
