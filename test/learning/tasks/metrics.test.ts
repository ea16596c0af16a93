import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { ACCURACY, f1, floor, MACRO_F1, precision, recall, score } from '../../../src/learning/tasks/metrics.ts';
import { confusionMatrix, confusionOf, Tally } from '../../../src/learning/tasks/tally.ts';
import { tuneThreshold } from '../../../src/learning/tasks/threshold.ts';

const cases = JSON.parse(readFileSync(new URL('../../oracles/expected/metrics.json', import.meta.url), 'utf8'));

test('every metric matches scikit-learn, absent classes included', () => {
  expect(cases.some(({ matrix }) => matrix.some((row, k) => matrix.every((other, j) => !other[k] && !row[j])))).toBe(
    true,
  );
  for (const { labels, predictions, ...expected } of cases) {
    const classes = expected.matrix.map((_, k) => `c${k}`);
    const confusion = confusionOf(labels, predictions);
    const tally = new Tally(classes, confusion);
    const metrics = [ACCURACY, MACRO_F1, { name: 'f1', classes: classes.slice(1) }];
    expect(confusionMatrix(confusion, classes.length)).toEqual(expected.matrix);
    expect(metrics.map((metric) => score(metric, classes, labels, predictions))).toBeAllClose(
      [expected.accuracy, expected.macro_f1, expected.f1_of_all_but_first],
      1e-12,
    );
    for (const [name, measure] of Object.entries({ precision, recall, f1 })) {
      expect(classes.map((_, k) => measure(tally, k))).toBeAllClose(expected[name], 1e-12);
    }
  }
});

test('the floor is the best constant answer, which need not be the majority', () => {
  const ukDebates = [...Array(152).fill(1), ...Array(234).fill(0)];
  expect(floor({ name: 'f1', classes: ['claim'] }, ['other', 'claim'], ukDebates)).toBeCloseTo(0.565, 3);
  expect(floor(ACCURACY, ['other', 'claim'], ukDebates)).toBeCloseTo(234 / 386, 12);
});

test('a tuned threshold is as good as the best that brute force finds', () => {
  const classes = ['no', 'yes'];
  const rows = fc.array(fc.tuple(fc.nat(1), fc.integer({ min: -4, max: 4 })), { maxLength: 30 });
  const metrics = fc.constantFrom(
    ACCURACY,
    MACRO_F1,
    { name: 'f1', classes: ['yes'] },
    { name: 'f1', classes: ['no'] },
  );
  fc.assert(
    fc.property(rows, metrics, (some, metric) => {
      const all = [...some, [0, 1], [1, 2]];
      const [labels, scores] = [all.map(([label]) => label), all.map(([, value]) => value)];
      const at = (threshold) =>
        score(
          metric,
          classes,
          labels,
          scores.map((value) => Number(value > threshold)),
        );
      const threshold = tuneThreshold(metric, classes, labels, scores, 0);
      expect(Number.isFinite(threshold)).toBe(true);
      expect(at(threshold)).toBe(Math.max(...[-5, ...scores].map(at)));
    }),
    { numRuns: 300 },
  );
});

test('the neutral threshold stays when nothing beats it, or a class is absent', () => {
  expect(tuneThreshold(MACRO_F1, ['no', 'yes'], [0, 1], [0.4, 0.9])).toBe(0.5);
  expect(tuneThreshold(MACRO_F1, ['no', 'yes'], [1, 1], [0.1, 0.2])).toBe(0.5);
  expect(tuneThreshold(MACRO_F1, ['no', 'yes'], [], [], 0)).toBe(0);
});
