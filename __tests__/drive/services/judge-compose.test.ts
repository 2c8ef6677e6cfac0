import { expect, test } from '@jest/globals';
import { confineProject } from '../../../src/drive/actions/container/compose/confine-project.js';
import { judgeCompose } from '../../../src/drive/actions/container/compose/judge-compose.js';
import { planRelays } from '../../../src/drive/actions/container/compose/relay-ports.js';

const judge = (db, top = {}): any =>
  judgeCompose({ services: { db: { image: 'acme/db:1', ...db } }, ...top }, { root: '/w', allowed: ['acme/*'] });
const bind = (source, more = {}) => ({ volumes: [{ type: 'bind', source, target: '/x', ...more }] });

test.each([
  [{ privileged: true }, 'services.db.privileged is not allowed'],
  [{ network_mode: 'host' }, 'services.db.network_mode is not allowed'],
  [{ pid: 'host' }, 'services.db.pid is not allowed'],
  [{ devices: [{}] }, 'services.db.devices is not allowed'],
  [{ provider: { type: 'sh' } }, 'services.db.provider is not allowed'],
  [{ env_file: ['a'] }, 'services.db.env_file is not allowed'],
  [{ build: { context: '.' } }, 'docker.build in a preparation'],
  [{ image: 'other/db:1' }, "the policy's allowed_images has acme/*"],
  [{ deploy: { resources: { reservations: { devices: [] } } } }, 'reservations.devices is not allowed'],
  [{ ports: [{ target: 80, host_ip: '0.0.0.0' }] }, 'loopback only'],
  [{ ports: [{ target: 80, protocol: 'udp' }] }, 'only TCP'],
  [{ ports: [{ target: 80, published: '1-9' }] }, 'one port'],
  [bind('/work'), '/work is outside the workspace'],
  [bind('/w/a', { bind: { propagation: 'rshared' } }), 'bind.propagation is not allowed'],
])('a container with %j is refused', (db, said) => {
  expect(judge(db).problems).toEqual([expect.stringContaining(said)]);
});

test.each([
  [{ volumes: { data: { driver_opts: { device: '/' } } } }, 'volumes.data.driver_opts'],
  [{ volumes: { data: { external: true } } }, 'volumes.data.external'],
  [{ networks: { lan: { driver: 'macvlan' } } }, 'networks.lan.driver'],
  [{ secrets: {} }, 'secrets is not allowed'],
  [{ services: {} }, 'services is missing'],
])('a file with %j is refused', (top, said) => {
  expect(judge({}, top).problems).toEqual([expect.stringContaining(said)]);
});

test('what is run has image ids, private names, read-only copies, and nothing left to fill in', () => {
  const db = {
    'x-note': 1,
    restart: 'always',
    container_name: 'mine',
    environment: { TOKEN: null, A: '$$KEPT', B: '${TOKEN}' },
    ports: [{ target: 80, published: '8080' }],
    networks: { default: null },
    volumes: [...bind('/w/site').volumes, ...bind('/w/absent').volumes],
  };
  const { project } = judge(db, { networks: { default: { name: 'host' } }, volumes: { data: { name: 'yours' } } });
  const text = confineProject(project, {
    engine: { name: 'docker', startFlags: [] },
    images: new Map([['acme/db:1', 'sha256:1']]),
    mounts: new Map([['/w/site', '/private/0']]),
    network: false,
  });
  expect(JSON.parse(text)).toEqual({
    networks: { default: { internal: true } },
    volumes: { data: {} },
    services: {
      db: {
        image: 'sha256:1',
        pull_policy: 'never',
        security_opt: ['no-new-privileges'],
        ulimits: {},
        depends_on: {},
        environment: { A: '$$KEPT', B: '$${TOKEN}' },
        networks: { default: { aliases: ['mine'] } },
        volumes: [
          { type: 'bind', source: '/private/0', target: '/x', read_only: true },
          { type: 'volume', target: '/x' },
        ],
      },
    },
  });
});

test("a port of Docker's is relayed from loopback to the container's address", () => {
  const { project } = judge({ ports: [{ target: 80, published: '8080' }] });
  const containers: any = [{ name: 'db', pid: 7, address: '172.18.0.2' }];
  const [far, near] = planRelays(project, { engine: 'docker', containers, loopback: null, sockets: '/s', env: {} });
  expect(far).toEqual({ enter: [], routes: [[{ path: '/s/port-0' }, { host: '172.18.0.2', port: 80 }]] });
  expect(near.routes.map(([from]) => from)).toEqual(['127.0.0.1', '::1'].map((host) => ({ host, port: 8080 })));
});
