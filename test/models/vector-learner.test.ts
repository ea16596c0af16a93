import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { linear } from '../../src/models/linear.ts';
import { scratch } from '../support/folders.ts';
import { example, fit, labelsOf, learnerOf, SKLEARN, split } from './problems.ts';

describe.each([linear])('$name', (model) => {
  const learner = learnerOf(model);

  test('saves the same bytes every time, and predicts the same from them, in any batch', async () => {
    const [train, held] = split(SKLEARN[1]);
    const folders = [scratch(), scratch()];
    for (const folder of folders) await (await fit(learner, 3, train)).save(folder);
    const [first, second] = folders.map((folder) => readFileSync(join(folder, 'predictor.safetensors')));
    expect(first.equals(second)).toBe(true);
    const together = await (await fit(learner, 3, train)).predict(held);
    const loaded = await learner.load(folders[0], 'cpu');
    expect(await loaded.predict(held)).toEqual(together);
    expect((await loaded.predict([held[4]]))[0].scores).toBeAllClose(together[4].scores, 1e-6);
    expect(await loaded.predict([])).toEqual([]);
  });

  test('tells the slots of an example apart, and allows an empty one', async () => {
    const train = [example(0, 0, 'cats', 'dogs', ''), example(1, 1, 'dogs', 'cats', '')];
    const predictor = await fit(learner, 2, train);
    expect(labelsOf(await predictor.predict(train))).toEqual([0, 1]);
    await expect(predictor.predict([example(2, 0, 'cats')])).rejects.toThrow('example 2 has 1');
  });

  test('never answers a class that training lacks', async () => {
    const train = [example(0, 0, 'cats'), example(1, 2, 'dogs')];
    const predictions = await (await fit(learner, 3, train)).predict(train);
    expect(predictions.map(({ label, scores }) => [label, scores[1]])).toEqual([
      [0, 0],
      [2, 0],
    ]);
    expect(await (await fit(learner, 3, [train[1]])).predict([train[0]])).toEqual([{ label: 2, scores: [0, 0, 1] }]);
  });

  test('texts without a single word give even scores', async () => {
    const train = [example(0, 0, ''), example(1, 1, ' ')];
    expect((await (await fit(learner, 2, train)).predict(train))[0].scores).toBeAllClose([0.5, 0.5]);
  });
});
