import { availableParallelism } from 'node:os';

export default {
  testEnvironment: '<rootDir>/__tests__/support/environment.js',
  roots: ['<rootDir>/__tests__', '<rootDir>/src'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: process.env.REVIEW_SWARM_SLOW_TESTS === '1' ? [] : ['\\.slow\\.test\\.ts$'],
  testTimeout: 120_000,
  // Tests mostly wait for git.
  maxWorkers: Math.max(2, availableParallelism() - 1),
  // A worker keeps every ES module that it has loaded, and the larger it is, the more it costs to start a process.
  workerIdleMemoryLimit: '200MB',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  globalSetup: '<rootDir>/__tests__/support/global-setup.js',
  setupFilesAfterEnv: ['<rootDir>/__tests__/support/setup.ts'],
};
