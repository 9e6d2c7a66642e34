const shared = {
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  transform: {
    '\\.tsx?$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          experimental: { keepImportAttributes: true },
          transform: { react: { runtime: 'automatic', importSource: 'preact' } },
        },
      },
    ],
  },
  roots: ['<rootDir>/test'],
  setupFiles: ['<rootDir>/test/support/offline.ts'],
  testMatch: ['**/*.test.ts'],
};

export default {
  testTimeout: 60_000,
  // Node.js frees no ES module, so a process that runs many test files would run out of memory.
  workerIdleMemoryLimit: '1GB',
  testSequencer: './test/support/sequencer.js',
  projects: [
    { ...shared, displayName: 'unit', testPathIgnorePatterns: ['<rootDir>/test/lab/'] },
    {
      ...shared,
      displayName: 'lab',
      roots: ['<rootDir>/test/lab'],
      setupFilesAfterEnv: ['<rootDir>/test/lab/support/jest-setup.ts'],
    },
  ],
};
