import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../../src/base/lists.ts';
import { setQuiet } from '../../../src/base/log.ts';
import { loadBenchmark } from '../../../src/corpora/load.ts';
import { taskOf } from '../../../src/learning/tasks/registry.ts';
import { predictionBatches, stretchBatches, trainingBatches } from '../../../src/learning/training/batches.ts';
import { loadCheckpoint } from '../../../src/learning/training/checkpoint.ts';
import { fitNetwork } from '../../../src/learning/training/fit.ts';
import { scratch } from '../../support/folders.ts';
import { architecture, modelNamed, SMALL } from '../../support/networks.ts';

setQuiet(true);
const { classes, metric, folds } = await loadBenchmark({ dataset: 'demo', task: 'asd' });
const problem = { classes, metric, ...folds[0] };
const built = (settings) =>
  architecture(modelNamed('bilstm'), 'text', { ...SMALL, learning_rate: 0.05, dropout: 0.2, ...settings });
const fit = (settings, options) => fitNetwork(built(settings), problem, { seed: 5, device: 'cpu', ...options });

afterEach(() => jest.restoreAllMocks());

test('early stopping waits for its patience and restores the best epoch', async () => {
  const { predictor, history } = await fit({ epochs: 40, patience: 3 });
  const losses = history.map((epoch) => epoch.validation_loss);
  expect(losses.indexOf(Math.min(...losses))).toBe(losses.length - 4);
  const weights = taskOf(problem).balancedWeights(problem.train);
  // A copy of the list is predicted anew; the list itself gets the answers that training kept.
  const answers = await predictor.predict([...problem.validation]);
  expect(await predictor.predict(problem.validation)).toEqual(answers);
  const loss = problem.validation.reduce(
    (sum, { label }, i) => sum - weights[label] * Math.log(answers[i].scores[label]),
    0,
  );
  expect(loss / answers.length).toBeAllClose(Math.min(...losses), 1e-6);
});

test('a run that stops in the middle of an epoch resumes to the same bits, and a damaged checkpoint starts again', async () => {
  const outcome = async (options) => {
    const { predictor, history } = await fit({ epochs: 3 }, options);
    return [history, await predictor.predict(problem.test)];
  };
  const undisturbed = await outcome();

  // A clock that races makes every chunk one update long, and every checkpoint due.
  let now = 1e6;
  jest.spyOn(performance, 'now').mockImplementation(() => {
    now += 1000;
    return now;
  });
  const checkpoint = join(scratch(), 'checkpoint.safetensors');
  const onProgress = (fraction) => {
    now += 1e6;
    if (fraction > 0.5) throw new Error('stopped');
  };
  await expect(outcome({ checkpoint, onProgress })).rejects.toThrow('stopped');
  jest.restoreAllMocks();
  expect(loadCheckpoint(checkpoint)).toMatchObject({ history: [{ epoch: 1 }] });
  expect(loadCheckpoint(checkpoint).losses).toBeGreaterThan(0);

  const fractions = [];
  expect(await outcome({ checkpoint, onProgress: (fraction) => fractions.push(fraction) })).toEqual(undisturbed);
  expect(fractions[0]).toBeGreaterThan(0.5);

  const bytes = readFileSync(checkpoint);
  bytes[bytes.length - 50] ^= 1;
  writeFileSync(checkpoint, bytes);
  expect(loadCheckpoint(checkpoint)).toBeNull();
  expect(await outcome({ checkpoint })).toEqual(undisturbed);
});

test('batches hold every example once', () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 300 });
  fc.assert(
    fc.property(lengths, fc.integer({ min: 1, max: 20 }), fc.boolean(), (sizes, batch_size, bucketing) => {
      const training = trainingBatches(sizes, { batch_size, bucketing }, 1, 2);
      expect(training).toHaveLength(Math.ceil(sizes.length / batch_size));
      const stretches = stretchBatches(range(sizes.length), batch_size, 1, 2);
      expect(stretches).toHaveLength(training.length);
      const equal = predictionBatches(sizes, { equalOnly: true });
      expect(equal.every((batch) => batch.every((i) => sizes[i] === sizes[batch[0]]))).toBe(true);
      for (const batches of [training, stretches, equal, predictionBatches(sizes)])
        expect(batches.flat().sort((a, b) => a - b)).toEqual(range(sizes.length));
    }),
  );
});

test('bucketing gives short and long examples the same weight', () => {
  const lengths = range(1003);
  const batches = range(300).flatMap((epoch) =>
    trainingBatches(lengths, { batch_size: 20, bucketing: true }, 1, epoch),
  );
  const meanOf = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  expect(meanOf(batches.map(meanOf))).toBeAllClose(meanOf(lengths), 1);
  expect(meanOf(batches.map((batch) => Math.max(...batch) - Math.min(...batch)))).toBeLessThan(250);
});
