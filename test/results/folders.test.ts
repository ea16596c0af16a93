import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { isComplete, predictorFolder, runFolder } from '../../src/results/folder.ts';
import { readResults, readRun } from '../../src/results/read.ts';
import { writeRun } from '../../src/results/write.ts';
import { scratch } from '../support/folders.ts';
import { example, FOLD, finishedRun } from './made.ts';

const saving = (text) => ({ save: async (folder) => writeFileSync(join(folder, 'weights'), text) });
const weights = (folder) => readFileSync(join(predictorFolder(folder), 'weights'), 'utf8');

test('a run reads back, in a folder that its description names', async () => {
  const [results, run] = [scratch(), finishedRun({ settings: { hidden: [128, 32], nested: [{ a: null }] } })];
  const folder = await writeRun(results, run);
  expect(basename(folder)).toMatch(/^toy_asd_bilstm_seed-1_split_[0-9a-f]{12}$/);
  const read = readRun(folder);
  expect(read.description).toEqual(run.description);
  expect(runFolder(results, read.description)).toBe(folder);
  expect(read.test.debates).toHaveLength(12);
  expect(read.validation.examples).toHaveLength(40);
  expect(read.provenance.versions.onnxruntime).toMatch(/^\d+\./);
  const csv = readFileSync(join(folder, 'predictions.csv'), 'utf8');
  expect(csv).toMatch(/^id,label,prediction,score_other,score_claim\ntest0,/);
});

test('no name can lead a run out of its results folder', () => {
  const { description } = finishedRun({ dataset: '../../é data', recipe: 'x'.repeat(500) });
  expect(runFolder('results', description)).toMatch(/^results\/e-data_asd_x{36}_seed-1_split_\w{12}$/);
});

test('unlabelled test rows are predicted and not scored', async () => {
  const fold = { ...FOLD, test: [example('a', null), example('b', null)] };
  const folder = await writeRun(scratch(), finishedRun({ fold }));
  expect(readRun(folder).test).toMatchObject({ size: 2, scores: null });
  expect(readFileSync(join(folder, 'predictions.csv'), 'utf8')).toMatch(/\na,,\w+,.*\nb,,/);
});

test.each([false, true])('writers of one run never mix their files (force: %s)', async (force) => {
  const results = scratch();
  const writers = ['a', 'b', 'c', 'd'].map((device) => ({ ...finishedRun(), device, predictor: saving(device) }));
  const [folder] = await Promise.all(writers.map((run) => writeRun(results, run, { force })));
  expect(weights(folder)).toBe(readRun(folder).provenance.device);
  expect(readdirSync(join(results, '.unfinished'))).toEqual([]);
});

test('a finished run is replaced only by force, and never by a write that fails', async () => {
  const results = scratch();
  const folder = await writeRun(results, { ...finishedRun(), predictor: saving('first') });
  await writeRun(results, { ...finishedRun(), predictor: saving('second') });
  const failing = { save: () => Promise.reject(new Error('disk full')) };
  await expect(writeRun(results, { ...finishedRun(), predictor: failing }, { force: true })).rejects.toThrow('full');
  expect(weights(folder)).toBe('first');
  await writeRun(results, finishedRun(), { force: true });
  expect(existsSync(predictorFolder(folder))).toBe(false);
  rmSync(join(folder, 'run.json'));
  await writeRun(results, finishedRun());
  expect(isComplete(folder)).toBe(true);
});

test('a run without weights gives way to the first one that has them', async () => {
  const results = scratch();
  const folder = await writeRun(results, finishedRun());
  for (const name of ['first', 'second']) await writeRun(results, { ...finishedRun(), predictor: saving(name) });
  await writeRun(results, finishedRun());
  expect(weights(folder)).toBe('first');
});

test('scores that are not numbers fail the run', async () => {
  const run = finishedRun();
  run.predictions.test[3].scores = [Number.NaN, Number.NaN];
  await expect(writeRun(scratch(), run)).rejects.toThrow(/finite scores/);
});

test('results are found in nested folders, and a copied run counts once', async () => {
  const root = scratch();
  await writeRun(join(root, 'shard-1'), finishedRun());
  await writeRun(join(root, 'shard-2/results'), finishedRun({ seed: 2 }));
  cpSync(join(root, 'shard-1'), join(root, 'copy'), { recursive: true });
  expect(readResults([root]).map((run) => run.description.seed)).toEqual([1, 2]);
});

test.each([
  ['{"format": 1, "descr', /is damaged \(it is not JSON\)/],
  ['{"format": 1}', /is damaged \(bad description\)/],
  ['null', /is damaged/],
  ['{"format": 99}', /has format 99.*upgrade/],
])('a run.json of %s gets one clear message', (content, message) => {
  const folder = scratch();
  writeFileSync(join(folder, 'run.json'), content);
  expect(() => readRun(folder)).toThrow(message);
});
