import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../src/base/lists.ts';
import { setQuiet } from '../../src/base/log.ts';
import { Random } from '../../src/base/random.ts';
import { loadBenchmark } from '../../src/corpora/load.ts';
import { byStretch } from '../../src/corpora/tags.ts';
import { trainingSubset } from '../../src/corpora/train-size.ts';
import { wordExamples } from '../../src/corpora/words.ts';
import { bench } from '../../src/experiment/bench.ts';
import { planExperiment } from '../../src/experiment/plan/plan.ts';
import { formatCsv } from '../../src/io/formats/csv.ts';
import { render, summarise } from '../../src/report/index.ts';
import { readPredictions } from '../../src/results/predictions.ts';
import { asTrained, SUBSET } from '../../src/results/train-size.ts';
import { runsOf } from '../report/runs.ts';
import { examples } from '../results/made.ts';
import { written } from '../support/corpus.ts';
import { scratch } from '../support/folders.ts';

setQuiet(true);

const DEMO = { dataset: 'demo', task: 'asd', model: ['linear'], jobs: 1, device: 'cpu' };
const sizes = fc.integer({ min: 2, max: 300 });
const holds = (property) => fc.assert(fc.property(sizes, sizes, fc.nat(), property), { seed: 1, numRuns: 40 });

test('subsets are nested, and keep the proportions of the classes', () => {
  const train = examples('train', 600);
  const claims = (some) => some.filter(({ label }) => label).length;
  holds((size, more, seed) => {
    const [small, large] = [size, size + more].map((count) => trainingSubset(train, count, new Random(seed)));
    expect([small.length, small.every((one) => large.includes(one))]).toEqual([size, true]);
    expect(Math.abs(claims(small) - (size * claims(train)) / 600)).toBeLessThanOrEqual(1);
  });
  expect(trainingSubset(train, '12.5%', new Random(1))).toHaveLength(75);
});

test('subsets of words are nested, and cut no span', () => {
  const tags = [0, 1, 2, 2, 2, 0, 1, 2, 1, 2, 2];
  const words = range(330).map((i) => ({ text: `w${i}`, label: tags[i % tags.length] }));
  const train = ['a', 'b', 'c'].flatMap((name) => wordExamples(name, words));
  holds((size, more, seed) => {
    const [small, large] = [size + 5, size + 5 + more].map((count) => trainingSubset(train, count, new Random(seed)));
    expect(small.every((one) => large.includes(one)) && small.length > size && small.length <= size + 5).toBe(true);
    for (const stretch of byStretch(small, small))
      expect([stretch[0].label, train[train.indexOf(stretch.at(-1)) + 1]?.label]).not.toContain(2);
  });
});

test('a point of the curve is the model trained on that subset alone, scored on the whole test set', async () => {
  const { runs } = await bench({ ...DEMO, trainSizes: [20, '100%'], seeds: [1, 2], results: scratch() });
  const summary = summarise(runs);
  expect(summary.report.cells.slice(1)).toMatchObject([
    { name: 'linear', curve: 'linear', train_size: null, train_examples: 250, scores: { examples: 100 } },
    { name: 'linear [train_size=20]', curve: 'linear', train_examples: 20, seeds: [1, 2], scores: { examples: 100 } },
  ]);
  expect(await render(summary, 'md')).toContain('| Model | 20 | all (250) |');
  expect(runs[0].description.cell.settings).not.toHaveProperty('train_size');

  const { folds, classes } = await loadBenchmark(DEMO);
  const [first, second] = runs.slice(1).map(({ description }) => asTrained(folds[0], description));
  expect(first.train).not.toEqual(second.train);
  const rows = ['train', 'validation', 'test'].flatMap((part) =>
    first[part].map(({ utterances, label }) => [utterances[0].text, classes[label], part]),
  );
  const dataset = written({ 'subset.csv': formatCsv([['text', 'label', 'split'], ...rows]) });
  const [alone] = (await bench({ ...DEMO, dataset, results: scratch() })).runs;
  const scores = async ({ folder, description: { cell } }) =>
    (await readPredictions(folder, cell.classes)).map((one) => one.scores[cell.classes.indexOf('argumentative')]);
  expect(await scores(runs[1])).toBeAllClose(await scores(alone), 1e-4);
});

test('a gain from audio is over the text row of the same size', async () => {
  const subset = { settings: { train_size: 20 }, changes: ['train_size=20'], versions: { model: '1', [SUBSET]: '1' } };
  const fused = { ...subset, recipe: 'fused', input: 'text-audio' };
  const gains = async (...rows) => summarise(await runsOf(...rows)).report.audio_gains.map(({ second }) => second);
  expect([await gains({}, fused), await gains({}, subset, fused)]).toEqual([[], ['bilstm [train_size=20]']]);
});

test.each([
  [{ trainSizes: [251] }, /more than the 250 training examples/],
  [{ trainSizes: ['0.5'] }, /a share under 100%/],
  [{ trainSizes: ['0%'] }, /a share under 100%/],
  [{ trainSizes: [20], set: { train_size: 30 } }, /give only one/],
])('%j is refused', (request, message) => expect(planExperiment({ ...DEMO, ...request })).rejects.toThrow(message));
