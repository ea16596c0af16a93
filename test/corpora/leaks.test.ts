import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../src/base/lists.ts';
import { setQuiet } from '../../src/base/log.ts';
import { Random } from '../../src/base/random.ts';
import { loadBenchmark } from '../../src/corpora/load.ts';
import { bench } from '../../src/experiment/bench.ts';
import { summarise } from '../../src/report/index.ts';
import { written } from '../support/corpus.ts';
import { scratch } from '../support/folders.ts';

setQuiet(true);
const PARTS = ['train', 'validation', 'test'];
const FLIPS = 200;

/** Each flip labels one sentence, which comes back in other spellings, alone or as one side of a pair. */
function coinCorpus({ seed, copies, pairs, groups, split }) {
  const random = new Random('coins', seed);
  const sentence = () =>
    range(6)
      .map(() => `w${random.integer(3000)}`)
      .join(' ');
  const rows = range(FLIPS).flatMap((flip) => {
    const [label, text, partner] = [['heads', 'tails'][random.integer(2)], sentence(), sentence()];
    return range(1 + random.integer(copies)).map((copy) => {
      const own = copy % 2 ? text.toUpperCase() : text;
      const sides = {
        none: [own],
        same: [own, partner],
        first: [own, sentence()],
        second: [sentence(), own],
        either: random.shuffled([own, sentence()]),
      }[pairs];
      const group = {
        none: [],
        whole: [`g${flip % 10}`],
        across: [`g${random.integer(10)}`],
        small: [`g${random.integer(400)}`],
      }[groups];
      return [label, ...sides, ...group, ...(split ? [random.uniform() < 0.7 ? 'train' : 'test'] : [])];
    });
  });
  const header = ['label', 'text', pairs !== 'none' && 'text_b', groups !== 'none' && 'group', split && 'split'];
  return written({ 'coins.csv': [header.filter(Boolean), ...random.shuffled(rows)].join('\n') });
}

test('on coin flips, bench with default settings stays at chance on both splits or marks the row', async () => {
  const mixes = fc.record({
    seed: fc.nat(),
    copies: fc.integer({ min: 1, max: 5 }),
    pairs: fc.constantFrom('none', 'same', 'first', 'second', 'either'),
    groups: fc.constantFrom('none', 'none', 'whole', 'across', 'small'),
    split: fc.constantFrom(false, false, true),
  });
  const unmarked = [];
  await fc.assert(
    fc.asyncProperty(mixes, async (mix) => {
      const { runs } = await bench({ dataset: coinCorpus(mix), model: ['linear'], results: scratch(), jobs: 1 });
      for (const split of ['test', 'validation']) {
        const { scores, overlap } = summarise(runs, { split }).report.cells.find(({ model }) => model === 'linear');
        if (!mix.split && ['none', 'whole'].includes(mix.groups)) expect(overlap).toBeNull();
        if (!overlap) unmarked.push(scores.accuracy.mean);
        const [honest, examples] = overlap ? [overlap.without, overlap.without?.examples] : [scores, scores.examples];
        // Three deviations of the share of heads among the distinct flips that were scored.
        const margin = 1.5 / Math.sqrt(Math.min(FLIPS, examples / mix.copies));
        if (honest) expect(honest.accuracy.mean).toBeLessThan(0.5 + margin);
      }
    }),
    { numRuns: 14, seed: 15, endOnFailure: true },
  );
  expect(unmarked.length).toBeGreaterThan(10);
  expect(unmarked.reduce((a, b) => a + b) / unmarked.length).toBeCloseTo(0.5, 1);
});

test('a recording is the same under another name, and other recordings of the same words are not', async () => {
  const rows = range(60).map((i) => `${i % 30},the same words,${i}.wav,${i % 2 ? 'a' : 'b'}`);
  const clips = Object.fromEntries(range(60).map((i) => [`${i}.wav`, `take ${100 + (i % 30)}`]));
  const dataset = written({ 'c.csv': ['speaker,text,audio,label', ...rows].join('\n'), ...clips });
  for (const fold of (await loadBenchmark({ dataset })).folds) {
    const takes = PARTS.flatMap((part) => [...new Set(fold[part].map(({ utterances }) => utterances[0].speaker))]);
    expect(takes).toHaveLength(30);
    expect(fold.test).toHaveLength(12);
  }
});
