// Set here, in the real process: tests see only a copy of process.env, which ONNX Runtime never reads.
process.env.ORT_DISABLE_TELEMETRY = '1';

const tier = (displayName, pattern, ignored = []) => ({
  displayName,
  testMatch: [`<rootDir>/test/**/${pattern}`],
  testPathIgnorePatterns: ignored,
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testEnvironment: '<rootDir>/test/support/environment.js',
  setupFilesAfterEnv: ['<rootDir>/test/support/setup.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2024', parser: { syntax: 'typescript' } } }] },
});

export default {
  testTimeout: 300_000,
  maxWorkers: 2,
  projects: [
    tier('unit', '*.test.ts', ['\\.(data|long)\\.test\\.ts$']),
    tier('data', '*.data.test.ts'),
    tier('long', '*.long.test.ts'),
  ],
};
