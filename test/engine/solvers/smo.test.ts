import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range, total } from '../../../src/base/lists.ts';
import { Random } from '../../../src/base/random.ts';
import { solveSvm } from '../../../src/engine/solvers/smo.ts';

// 700 is more than one working set.
test.each([2, 9, 700])('solutions for %d examples meet the optimality conditions', async (size) => {
  const property = fc.asyncProperty(fc.nat(), fc.constantFrom(0.01, 1, 20), async (seed, c) => {
    const random = new Random(seed);
    const signs = range(size).map((i) => (i % 3 ? 1 : -1));
    const points = signs.map((sign) => Math.round(10 * random.normal() + 5 * sign) / 10);
    const k = points.map((a) => points.map((b) => Math.exp(-((a - b) ** 2))));
    const times = (indices, weights) => k.map((row) => total(indices.map((j, at) => row[j] * weights[at])));
    const kernel = {
      among: async (indices) => Float32Array.from(indices.flatMap((i) => indices.map((j) => k[i][j]))),
      times: async (indices, weights) => times(indices, weights),
    };
    const { beta, bias } = await solveSvm(
      kernel,
      signs,
      signs.map(() => c),
    );
    expect(total(beta)).toBeAllClose(0, 1e-9);
    const wrong = times(range(size), beta).filter((sum, i) => {
      const [alpha, margin] = [signs[i] * beta[i], signs[i] * (sum + bias)];
      return !(alpha >= 0 && alpha <= c && (alpha === c || margin > 0.998) && (alpha === 0 || margin < 1.002));
    });
    expect(wrong).toEqual([]);
  });
  await fc.assert(property, { numRuns: size > 100 ? 2 : 30 });
});
