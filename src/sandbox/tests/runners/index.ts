import type { Runner } from '../runner.js';
import { bunTest } from './bun-test.js';
import { cargoTest } from './cargo-test.js';
import { goTest } from './go-test.js';
import { jest } from './jest.js';
import { mocha } from './mocha.js';
import { nodeTest } from './node-test.js';
import { pytest } from './pytest.js';
import { unittest } from './unittest.js';
import { vitest } from './vitest.js';

/** Any other runner is judged by its exit code. */
export const RUNNERS: readonly Runner[] = [pytest, unittest, jest, vitest, mocha, nodeTest, bunTest, goTest, cargoTest];
