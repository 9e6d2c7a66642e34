import { jest } from '@jest/globals';

// Longer than any deadline in the harness, so that a failure is reported by the step that knows its cause.
jest.setTimeout(300_000);

// Kubernetes' programs collect garbage less often, which trades memory for CPU. Benchmarks keep Go's default.
process.env.GOGC = '400';
