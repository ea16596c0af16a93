import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range, total } from '../../src/base/lists.ts';
import { Random } from '../../src/base/random.ts';

test('a key decides the stream', () => {
  const draw = (...key) => new Random(...key).shuffled(range(30));
  expect(draw(1, 'a')).toEqual(draw(1, 'a'));
  expect(draw(1, 'a')).not.toEqual(draw(1, 'b'));
});

test('shuffling keeps every item', () => {
  fc.assert(
    fc.property(fc.nat(), fc.array(fc.integer()), (seed, items) => {
      expect(new Random(seed).shuffled(items).sort()).toEqual([...items].sort());
    }),
  );
});

test('normal draws have mean 0 and variance 1', () => {
  const random = new Random(7);
  const draws = range(40_000).map(() => random.normal());
  expect([total(draws) / draws.length, total(draws.map((x) => x * x)) / draws.length]).toBeAllClose([0, 1], 0.02);
});
