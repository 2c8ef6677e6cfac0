import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll } from '@jest/globals';
import { TestRepo } from './repo.js';
import { tempDir } from './temp-dir.js';

const servers = [];
afterAll(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/**
 * A loopback npm registry. `published` has each manifest by `name@version`, and a package exports its version.
 * `advisories` is what its audit answers, by package; with none, it refuses the audit.
 */
export async function startRegistry(published: Record<string, object>, advisories = null) {
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      const [status, content] = answer(decodeURIComponent(request.url), body);
      response.writeHead(status).end(Buffer.isBuffer(content) ? content : JSON.stringify(content));
    });
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;

  const releases = Object.entries(published).map(([id, more]: [string, any]) => {
    const [, name, version] = /^(.+)@(.+)$/.exec(id);
    const manifest = { name, version, ...more };
    const { dir } = new TestRepo(tempDir()).write({
      'package/package.json': JSON.stringify(manifest),
      'package/index.js': `module.exports = '${version}';`,
    });
    const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: dir });
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    const path = `/${name}/-/${version}.tgz`;
    return { id, path, tarball, manifest: { ...manifest, dist: { tarball: url + path, integrity } } };
  });

  function answer(path, body): [number, unknown] {
    if (!advisories && path.startsWith('/-/npm/v1/security/')) return [403, { error: 'Audits are switched off' }];
    if (path === '/-/npm/v1/security/advisories/bulk') {
      const asked = JSON.parse(gunzipSync(body).toString());
      return [200, Object.fromEntries(Object.entries(advisories).filter(([name]) => name in asked))];
    }
    const file = releases.find((each) => each.path === path);
    if (file) return [200, file.tarball];
    const all = releases.map(({ manifest }) => manifest).filter(({ name }) => path === `/${name}`);
    if (all.length === 0) return [404, { error: 'Not found' }];
    const versions = Object.fromEntries(all.map((each) => [each.version, each]));
    return [200, { name: all[0].name, 'dist-tags': { latest: all.at(-1).version }, versions }];
  }

  /** A lock file's entry for `name@version`. */
  const locked = (id) => {
    const { name: _name, scripts: _scripts, dist, ...rest } = releases.find((each) => each.id === id).manifest;
    return { ...rest, resolved: dist.tarball, integrity: dist.integrity };
  };
  return { url, locked };
}

export const printJson = (value, indent: string | number = 2) => `${JSON.stringify(value, null, indent)}\n`;
export const lockOf = (packages) => ({ name: 'shop', lockfileVersion: 3, requires: true, packages });
