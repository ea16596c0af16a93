import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { mamkit } from '../support/cli.ts';
import { realData, scratch } from '../support/folders.ts';

/** The report on an outside system that gives every exported test example one answer. */
async function constant(answer, ...data) {
  const options = { cwd: scratch(), env: { MAMKIT_MIRROR: realData('mirror') } };
  expect((await mamkit(['inspect', ...data, '--export', 'examples.csv'], options)).code).toBe(0);
  const rows = parse(readFileSync(join(options.cwd, 'examples.csv')), { columns: true });
  const lines = rows.filter(({ split }) => split === 'test').map(({ id }) => `${id},1`);
  writeFileSync(join(options.cwd, 'constant.csv'), ['id,prediction', ...lines].join('\n'));
  const args = ['evaluate', ...data, '--predictions', 'constant.csv', '--labels', `1=${answer}`, '--format', 'json'];
  const [majority, outside] = JSON.parse((await mamkit(args, options)).stdout).cells;
  expect(outside.scores).toEqual(majority.scores);
  return outside.scores;
}

test('the constant answer on MM-USED has the known scores, with its 12 debates as units', async () => {
  const { macro_f1, accuracy, floor, beats_floor, interval } = await constant(
    'argumentative',
    '--dataset',
    'mm-used',
    '--task',
    'asd',
  );
  expect([macro_f1.mean, accuracy.mean, floor]).toBeAllClose([0.442, 0.791, 0.442], 5e-4);
  expect([beats_floor, interval.unit, interval.units]).toEqual([false, 'debate', 12]);
});

test("on the fallacy corpus its accuracy per debate is the 2024 paper's best score", async () => {
  const { headline, accuracy, per_fold } = await constant('appeal-to-emotion', '--dataset', 'mm-used-fallacy');
  expect([headline.mean, accuracy.mean, per_fold.accuracy.mean]).toBeAllClose([0.131, 0.644, 0.657], 5e-4);
});
