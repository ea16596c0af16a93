import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect } from '@jest/globals';
import * as fc from 'fast-check';
import { scratch, scratchRoot } from './folders.ts';

fc.configureGlobal({ seed: 2024, numRuns: 50 });

// No test may touch the cache, mirror or token of the person who runs it.
process.env.MAMKIT_HOME = scratch();
delete process.env.MAMKIT_MIRROR;
process.env.HF_TOKEN_PATH = join(scratch(), 'token');
afterAll(() => rmSync(scratchRoot, { recursive: true, force: true }));

const flatten = (values) =>
  typeof values === 'number' ? [values] : Array.from(values, (value) => flatten(value)).flat();

expect.extend({
  /** Every element within `absolute + relative * |expected|`, as numpy.allclose. NaN never passes. */
  toBeAllClose(received, expected, absolute = 1e-6, relative = 0) {
    const [got, want] = [flatten(received), flatten(expected)];
    if (got.length !== want.length) {
      return { pass: false, message: () => `expected ${want.length} values, received ${got.length}` };
    }
    const at = got.findIndex((value, i) => !(Math.abs(value - want[i]) <= absolute + relative * Math.abs(want[i])));
    return {
      pass: at < 0,
      message: () => (at < 0 ? 'all values are close' : `value ${at}: expected ${want[at]}, received ${got[at]}`),
    };
  },
});
