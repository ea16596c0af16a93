import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { hashJson } from '../../src/base/hash.ts';
import { setQuiet } from '../../src/base/log.ts';
import { resolveRequest } from '../../src/corpora/catalogue.ts';
import { drawnFolds } from '../../src/corpora/folds.ts';
import { loadBenchmark } from '../../src/corpora/load.ts';
import { parseProtocol } from '../../src/corpora/protocols.ts';
import { classCounts, foldCounts, written } from '../support/corpus.ts';

setQuiet(true);
const PARTS = ['train', 'validation', 'test'];
const idsOf = (examples) => examples.map(({ id }) => id);
const tableOf = (header, count, row) => `${header}\n${Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('')}`;
const unit = fc.integer({ min: 0, max: 7 }).map(String);
const corpora = fc
  .array(fc.record({ label: fc.integer({ min: 0, max: 2 }), group: unit, speaker: unit }), {
    minLength: 80,
    maxLength: 200,
  })
  .map((rows) =>
    rows.map(({ label, group, speaker }, i) => ({
      id: `${i}`,
      label,
      group,
      utterances: [{ text: `sentence ${i}`, spans: [], speaker }],
    })),
  )
  .filter(
    (rows) =>
      new Set(rows.map(({ group }) => group)).size > 4 &&
      new Set(rows.map((row) => row.utterances[0].speaker)).size > 4,
  );

describe('a drawn protocol', () => {
  test.each([
    ['kfold-4x2', ({ id }) => id],
    ['group-kfold-4x2', ({ group }) => group],
    ['speaker-kfold-4', ({ utterances }) => utterances[0].speaker],
    ['leave-one-group-out', ({ group }) => group],
    ['leave-one-speaker-out', ({ utterances }) => utterances[0].speaker],
  ])('%s tests each example once a repeat, and keeps its unit in one part', (name, unitOf) => {
    return fc.assert(
      fc.asyncProperty(corpora, async (examples) => {
        const folds = await drawnFolds(parseProtocol(name), examples);
        for (const repeat of new Set(folds.map((fold) => fold.repeat))) {
          const tested = folds.filter((fold) => fold.repeat === repeat).flatMap((fold) => idsOf(fold.test));
          expect(tested.sort()).toEqual(idsOf(examples).sort());
        }
        for (const fold of folds) {
          const units = PARTS.map((part) => new Set(fold[part].map(unitOf)).size);
          expect(Math.min(...units)).toBeGreaterThan(0);
          expect(units[0] + units[1] + units[2]).toBe(new Set(examples.map(unitOf)).size);
        }
      }),
    );
  });

  test('kfold is stratified', () => {
    return fc.assert(
      fc.asyncProperty(corpora, async (examples) => {
        const counts = (await drawnFolds(parseProtocol('kfold'), examples)).map((fold) =>
          classCounts(fold.test, [0, 1, 2]),
        );
        for (const label of [0, 1, 2]) {
          const own = counts.map((row) => row[label]);
          expect(Math.max(...own) - Math.min(...own)).toBeLessThanOrEqual(1);
        }
      }),
    );
  });

  test('gives every part both classes when each group has only one', async () => {
    const dataset = written({ 'my.csv': tableOf('text,label,group', 128, (i) => `t${i},${i % 2},g${i % 16}`) });
    const { folds, classes, protocol } = await loadBenchmark({ dataset });
    expect(protocol).toBe('group-kfold');
    expect(Math.min(...folds.flatMap((fold) => foldCounts(fold, classes).flat()))).toBeGreaterThan(0);
  });

  test('keeps a held-out speaker out of both sides of training pairs', async () => {
    const { folds, pooled } = await loadBenchmark({ dataset: 'demo', task: 'arc', protocol: 'leave-one-speaker-out' });
    expect(pooled).toBe(true);
    for (const { name, train, validation } of folds) {
      expect(
        [...train, ...validation].flatMap(({ utterances }) => utterances.map(({ speaker }) => speaker)),
      ).not.toContain(name);
    }
  });

  test('differs between repeats, and never between releases', async () => {
    const drawn = [];
    for (const protocol of ['kfold-3x2', 'group-kfold-3x2']) {
      const { folds } = await loadBenchmark({ dataset: 'demo', task: 'asd', protocol });
      const tests = folds.map((fold) => idsOf(fold.test).join());
      expect(tests.slice(0, 3).sort()).not.toEqual(tests.slice(3).sort());
      drawn.push(folds.map((fold) => PARTS.map((part) => idsOf(fold[part]))));
    }
    expect(hashJson(drawn).slice(0, 12)).toBe('9bdafc5277e9');
  });
});

test('a fixed split without validation rows gives up whole training groups', async () => {
  const table = tableOf(
    'text,label,group,split',
    80,
    (i) => `t${i},${i % 2},g${Math.floor(i / 10)},${i < 70 ? 'train' : 'test'}`,
  );
  const [fold] = (await loadBenchmark({ dataset: written({ 'my.csv': table }) })).folds;
  expect(PARTS.map((part) => new Set(fold[part].map(({ group }) => group)).size)).toEqual([6, 1, 1]);
});

test('--limit keeps every class, and is marked only when it removes something', async () => {
  const { folds, classes, marks, examples } = await loadBenchmark({ dataset: 'demo', task: 'afc', limit: 6 });
  expect(foldCounts(folds[0], classes).flat()).toEqual(Array(18).fill(1));
  expect([marks, examples.length]).toEqual([['limit 6'], 18]);
  expect((await loadBenchmark({ dataset: 'demo', task: 'afc', limit: 1000 })).marks).toEqual([]);
});

describe('a folds file', () => {
  const dataset = written({ 'my.csv': tableOf('id,text,label', 12, (i) => `e${i},t${i},${i % 2}`) });
  const foldsOf = async (files) => (await loadBenchmark({ dataset, protocol: written(files) })).folds;

  test("in the papers' format holds positions or ids, and may repeat", async () => {
    const fold = { train: [0, 1], val: ['e2'], test: [3] };
    const folds = await foldsOf({
      'f.json': JSON.stringify({ fold_0: fold, fold_1: { ...fold, test: [4] }, fold_2: fold }),
    });
    expect(PARTS.map((part) => idsOf(folds[0][part]))).toEqual([['e0', 'e1'], ['e2'], ['e3']]);
    expect(folds.map(({ name, repeat }) => [name, repeat])).toEqual([
      ['0', 0],
      ['1', 0],
      ['2', 1],
    ]);
  });

  test('may say only where each id is tested', async () => {
    const folds = await foldsOf({ 'f.csv': tableOf('id,fold', 12, (i) => `e${i},${Math.floor(i / 4)}`) });
    expect(idsOf(folds[1].test)).toEqual(['e4', 'e5', 'e6', 'e7']);
    expect(folds.map(({ train, validation }) => [train.length, validation.length])).toEqual(Array(3).fill([6, 2]));
  });

  test.each([
    [{ 'f.json': '{"a": {"train": [0, 1], "test": [1]}}' }, /fold a has the id "e1" twice/],
    [{ 'f.json': '{"a": {"train": [0, 12]}}' }, /no position 12/],
    [{ 'f.json': '{"0": [1]}' }, /another shape/],
    [{ 'f.csv': 'id,fold\ne0,0\ne1,1\ne2,NaN\n' }, /row 4: the fold "NaN" is not a whole number/],
    [{ 'f.csv': 'id,split\ne0,train\nx,test\n' }, /no example has the id "x"/],
    [{ 'f.csv': 'id,split\ne0,train\ne1,train\ne2,dev\n' }, /no test examples/],
  ])('is refused: %j', (files, message) => expect(foldsOf(files)).rejects.toThrow(message));
});

describe('a request', () => {
  test('gets its only task, and one spelling of its protocol', async () => {
    const request = await resolveRequest({ dataset: 'uk-debates', task: 'cd', protocol: 'k-fold-5x1' });
    expect(request).toEqual({ dataset: 'uk-debates', task: 'asd', protocol: 'kfold' });
    expect((await resolveRequest({ dataset: 'm-arg@full' })).task).toBe('arc');
  });

  test.each([
    [{}, /--dataset is needed; choose from: demo, uk-debates/],
    [{ dataset: 'mmused' }, /unknown dataset "mmused"; choose from: .*mm-used/],
    [{ dataset: 'mm-used' }, /needs --task; choose from: asd, acc, components$/],
    [{ dataset: 'mm-used-fallacy', task: 'afd' }, /choose from: afc$/],
    [{ dataset: 'm-arg', protocol: 'loo' }, /unknown protocol "loo"; choose from: fixed-split/],
    [{ dataset: 'm-arg', protocol: 'fixed-split' }, /has no fixed-split/],
    [{ dataset: 'm-arg', protocol: 'kfold-1' }, /at least 2 folds/],
    [{ dataset: 'm-arg', protocol: 'kfold-100x100' }, /the limit is 500/],
  ])('%j is refused before any download', async (request, message) => {
    await expect(resolveRequest(request)).rejects.toMatchObject({
      exitCode: 2,
      message: expect.stringMatching(message),
    });
  });
});
