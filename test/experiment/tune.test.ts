import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { range } from '../../src/base/lists.ts';
import { Random } from '../../src/base/random.ts';
import { samplePoints } from '../../src/experiment/recipes/space.ts';
import { tune } from '../../src/experiment/tune.ts';
import { readResults } from '../../src/results/read.ts';
import { mamkit } from '../support/cli.ts';
import { scratch } from '../support/folders.ts';

test('points are distinct, within the space, and kept by a longer search', () => {
  const space = {
    c: { min: 0.01, max: 100, log: true },
    ngrams: { min: 1, max: 3, integer: true },
    kernel: ['rbf', 'linear'],
  };
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const points = samplePoints(space, 8, seed);
      expect(points.slice(0, 5)).toEqual(samplePoints(space, 5, seed));
      expect(new Set(points.map((point) => JSON.stringify(point))).size).toBe(8);
      for (const { c, ngrams } of points)
        expect([c >= 0.01 && c <= 100, [1, 2, 3].includes(ngrams)]).toEqual([true, true]);
    }),
  );
  expect(samplePoints({ kernel: space.kernel }, 9, 0)).toHaveLength(2);
});

function files(flipTest = false) {
  const [folder, random] = [scratch(), new Random(3)];
  const rows = range(90).map((i) => {
    const [split, words] = [
      ['train', 'validation', 'test'][i % 3],
      range(4).map(() => `w${random.integer(6) + 3 * (i % 2)}`),
    ];
    return `${words.join(' ')},${(i % 2) ^ (flipTest && split === 'test') ? 'yes' : 'no'},${split}`;
  });
  writeFileSync(join(folder, 'corpus.csv'), ['text,label,split', ...rows].join('\n'));
  writeFileSync(join(folder, 'space.yaml'), 'c: { min: 0.001, max: 100, log: true }\nngrams: [1, 2, 3]\n');
  return {
    cwd: folder,
    dataset: join(folder, 'corpus.csv'),
    space: join(folder, 'space.yaml'),
    results: join(folder, 'results'),
  };
}

test('test labels play no part in the choice', async () => {
  const [first, second] = [
    await tune({ ...files(), model: 'linear', trials: 4 }),
    await tune({ ...files(true), model: 'linear', trials: 4 }),
  ];
  expect(first.folds[0].score).toBeGreaterThan(0.7);
  expect(second).toEqual(first);
});

test('under cross-validation each fold keeps its own choice, and bench takes the recipe on those folds only', async () => {
  const { cwd, results } = files();
  const data = ['--dataset', 'corpus.csv', '--results', results];
  const search = ['--model', 'linear', '--space', 'space.yaml', '--trials', '4', '--output', 'tuned.yaml'];
  const { stderr } = await mamkit(['tune', ...data, '--protocol', 'kfold-3', ...search], { cwd });
  expect(readResults([results])).toEqual([]);
  const { folds } = parse(readFileSync(join(cwd, 'tuned.yaml'), 'utf8')).recipes['linear-tuned'].tuned;
  expect(Object.keys(folds)).toHaveLength(3);

  expect((await mamkit(['bench', ...data, '--protocol', 'kfold-3', '--suite', 'tuned.yaml'], { cwd })).code).toBe(0);
  for (const { description, validation } of readResults([results])) {
    expect(stderr).toContain(`${description.fold}: validation score ${validation.scores.headline.toFixed(3)}`);
  }
  const other = await mamkit(['bench', ...data, '--protocol', 'kfold-4', '--suite', 'tuned.yaml'], { cwd });
  expect([other.code, other.stderr]).toEqual([2, expect.stringContaining('tuned on other examples or folds')]);
});
