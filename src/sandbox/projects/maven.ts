import type { Ecosystem } from './project.js';

const TEST = 'mvn --batch-mode test';

/** Maven fetches what it needs as it runs, so its tests need the network or a preparation of the user's. */
export const maven: Ecosystem = {
  reads: () => ['pom.xml'],
  tests: /(^|\/)src\/test\/.*\.(java|kt|scala|groovy)$/,
  find: (files) =>
    files.text('pom.xml').includes('<project')
      ? { name: 'mvn', prepare: [], install: null, test: TEST, check: TEST }
      : null,
};
