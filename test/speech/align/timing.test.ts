import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../../src/base/lists.ts';
import { Random } from '../../../src/base/random.ts';
import { LEAST_AGREEMENT, timeSentences } from '../../../src/speech/align/timing.ts';

const SYMBOLS = "_ abcdefghijklmnopqrstuvwxyz'";
const alphabet = {
  size: SYMBOLS.length,
  blank: 0,
  separator: 1,
  letters: new Map([...SYMBOLS].map((one, i) => [one, i]).slice(2)),
};

/** What a sure model would emit for these stretches of speech, each after a pause, and when each begins and ends. */
function speak(stretches) {
  let frames = '';
  const spans = stretches.map((text) => {
    frames += '_'.repeat(20);
    const start = frames.length * 0.02;
    frames += text.replace(/./g, '$&__');
    return [start, (frames.length - 2) * 0.02];
  });
  frames += '_'.repeat(20);
  const logProbabilities = new Float32Array(frames.length * alphabet.size).fill(-12);
  for (const [frame, symbol] of [...frames].entries())
    logProbabilities[frame * alphabet.size + SYMBOLS.indexOf(symbol)] = 0;
  return { emissions: { alphabet, frames: frames.length, frameSeconds: 0.02, logProbabilities }, spans };
}

function babble(random, words = 5 + random.integer(12)) {
  const word = () =>
    range(4 + random.integer(3))
      .map(() => SYMBOLS[2 + random.integer(26)])
      .join('');
  return range(words).map(word).join(' ');
}

const timesOf = (timings) => timings.map(({ start, end }) => [start, end]);

test('sentences that are said are found, the others are missing, and other speech is skipped', () => {
  const mixtures = fc.array(fc.constantFrom('both', 'both', 'text', 'audio', 'advert'), {
    minLength: 1,
    maxLength: 20,
  });
  fc.assert(
    fc.property(mixtures, fc.nat(), (kinds, seed) => {
      const random = new Random(seed);
      const items = kinds.map((kind) => ({ kind, text: babble(random, kind === 'advert' ? 150 : undefined) }));
      const said = items.filter(({ kind }) => kind !== 'text');
      const written = items.filter(({ kind }) => kind === 'text' || kind === 'both');
      const { emissions, spans } = speak(said.map(({ text }) => text));
      const { sentences } = timeSentences(
        emissions,
        written.map(({ text }) => text),
      );
      expect(sentences.map(({ status }) => status)).toEqual(
        written.map(({ kind }) => (kind === 'both' ? 'aligned' : 'missing')),
      );
      expect(timesOf(sentences.filter(({ start }) => start !== null))).toBeAllClose(
        spans.filter((_, i) => said[i].kind === 'both'),
        0.1,
      );
    }),
  );
});

test('a long run of missing sentences is crossed', () => {
  const random = new Random(1);
  const texts = range(300).map(() => babble(random));
  const { emissions, spans } = speak([...texts.slice(0, 5), ...texts.slice(-5)]);
  const found = timeSentences(emissions, texts).sentences.filter(({ status }) => status !== 'missing');
  expect(timesOf(found)).toBeAllClose(spans, 0.1);
});

test('repeated text does not drift, and a recording of its start takes the first repeats', () => {
  const random = new Random(2);
  const once = range(6).map(() => babble(random));
  const texts = range(20).flatMap(() => once);
  const { emissions, spans } = speak(texts.slice(0, 90));
  const { sentences } = timeSentences(emissions, texts);
  expect(timesOf(sentences.slice(0, 90))).toBeAllClose(spans, 0.1);
  expect(new Set(sentences.slice(90).map(({ status }) => status))).toEqual(new Set(['missing']));
});

test('words that were said but not written, or written but not said, leave the sentence in place', () => {
  const { emissions, spans } = speak([
    'we have to uh i mean we have to cut the taxes of working people',
    'that is what the senator opposes',
  ]);
  const { sentences } = timeSentences(emissions, [
    'We have to, we have to cut the taxes of working people.',
    'That is what the old Senator opposes.',
  ]);
  expect(timesOf(sentences)).toBeAllClose(spans, 0.1);
  expect(sentences.map(({ status }) => status)).toEqual(['aligned', 'aligned']);
  expect(sentences[1].words.map(({ confidence }) => Math.round(confidence))).toEqual([1, 1, 1, 1, 0, 1, 1]);
});

test('a sentence whose end is drowned is doubtful, and is given time for it', () => {
  const [first, last] = ['the first sentence is plain', 'and so is the very last one'];
  const { emissions, spans } = speak([first, `we shall ${'_'.repeat(30)}`, last]);
  const [, drowned] = timeSentences(emissions, [first, 'We shall overcome all our difficulties now!', last]).sentences;
  expect(drowned.status).toBe('doubtful');
  expect([drowned.start, drowned.end]).toBeAllClose(spans[1], 0.3);
});

test('a stock phrase alone in other speech is doubtful', () => {
  const random = new Random(3);
  const { emissions } = speak([babble(random, 30), 'thank you kindly', babble(random, 30)]);
  expect(timeSentences(emissions, ['Thank you kindly.']).sentences[0].status).toBe('doubtful');
});

test('a wrong transcript, silence and text in another script agree with nothing', () => {
  const random = new Random(4);
  const [said, written] = range(2).map(() => range(40).map(() => babble(random)));
  for (const [stretches, texts] of [
    [said, written],
    [[], written],
    [said, ['Привет мир']],
  ]) {
    const { sentences, agreement } = timeSentences(speak(stretches).emissions, texts);
    expect(agreement).toBeLessThan(LEAST_AGREEMENT);
    expect(sentences.filter(({ status }) => status !== 'missing')).toEqual([]);
  }
});

test('words are in order, have length and never overlap, whatever the model emits', () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      const texts = range(6).map(() => babble(random, 1 + random.integer(8)));
      const { emissions } = speak(texts);
      const noise = 8 * random.uniform();
      const logProbabilities = emissions.logProbabilities.map((value) => Math.min(0, value + noise * random.normal()));
      const words = timeSentences({ ...emissions, logProbabilities }, texts).sentences.flatMap((one) => one.words);
      words.forEach(({ start, end }, i) => {
        expect(start).toBeGreaterThanOrEqual(words[i - 1]?.end ?? 0);
        expect(end).toBeGreaterThan(start);
        expect(end).toBeLessThanOrEqual(emissions.frames * 0.02 + 1e-9);
      });
    }),
  );
});
