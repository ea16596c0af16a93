import { expect, test } from '@jest/globals';
import { range, total } from '../../src/base/lists.ts';
import { joinColumns, multiply } from '../../src/solvers/sparse.ts';
import { truncatedSvd } from '../../src/solvers/svd.ts';

const SIZE = 12;
const cosine = (k, i) => Math.cos((Math.PI * (k + 1) * (i + 0.5)) / SIZE) * Math.sqrt(2 / SIZE);

/** Σₖ σₖ uₖ uₖᵀ over orthonormal cosines. */
function withSingularValues(sigmas) {
  const entry = (i, j) => total(sigmas.map((sigma, k) => sigma * cosine(k, i) * cosine(k, j)));
  const rows = range(SIZE).map((i) => ({ columns: range(SIZE), values: range(SIZE).map((j) => entry(i, j)) }));
  return joinColumns([{ width: SIZE, rows }]);
}

const energy = (x, dimensions) => total(multiply(x, truncatedSvd(x, dimensions), dimensions).map((v) => v * v));

test('the basis keeps the energy of the largest singular values', () => {
  expect(energy(withSingularValues([1, 7, 0.5, 2, 9, 1, 5]), 3)).toBeAllClose(81 + 49 + 25, 1e-2);
});

test('more dimensions than the rank lose nothing and invent nothing', () => {
  expect(energy(withSingularValues([3, 2]), 6)).toBeAllClose(13, 1e-4);
  expect(energy(withSingularValues([]), 6)).toBe(0);
});
