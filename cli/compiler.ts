import { setFlagsFromString } from 'node:v8';

/**
 * V8 compiles each hot function together with those that it calls, and so compiles the nested decoders many times over.
 * A command ends too soon to earn that back: with less inlining, a large scan spends about half a second less on it.
 */
export function limitInlining(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=300');
}
