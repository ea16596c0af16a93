import { expect, test } from '@jest/globals';
import { linear } from '../../src/models/linear.ts';
import { example, fit, labelsOf, learnerOf, SKLEARN, split } from './problems.ts';

test.each(SKLEARN)('probabilities of $classes classes match scikit-learn', async (expected) => {
  const [train, held] = split(expected);
  const predictions = await (await fit(learnerOf(linear, { c: 3 }), expected.classes, train)).predict(held);
  expect(predictions.map(({ scores }) => scores)).toBeAllClose(expected.probabilities, 5e-4);
});

test('validation data moves the threshold, and nothing else', async () => {
  const train = [example(0, 0, 'no'), example(1, 1, 'yes')];
  const validation = [example(2, 0, 'yes no yes'), example(3, 1, 'yes')];
  const [tuned, plain] = await Promise.all(
    [true, false].map(async (tune_threshold) =>
      (await fit(learnerOf(linear, { tune_threshold }), 2, train, validation)).predict(validation),
    ),
  );
  expect([labelsOf(tuned), labelsOf(plain)]).toEqual([
    [0, 1],
    [1, 1],
  ]);
  expect(tuned.map(({ scores }) => scores)).toEqual(plain.map(({ scores }) => scores));
});
