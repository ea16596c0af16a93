import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../../src/base/lists.ts';
import { joinSamples } from '../../../src/io/audio/samples.ts';
import { openWhisper } from '../../../src/speech/transcribe/checkpoint.ts';
import { secondRound } from '../../../src/speech/transcribe/loops.ts';
import { stretchesOf } from '../../../src/speech/transcribe/stretches.ts';
import { readWindow } from '../../../src/speech/transcribe/window.ts';
import { tinyCheckpoint } from '../../features/encoders/oracle.ts';
import { collect, hiss, RATE } from './support.ts';

const whisper = await openWhisper(tinyCheckpoint('whisper-writer'));
const { special } = whisper;
const writer = { ...whisper, special: { ...special, suppressed: [] }, spell: (tokens) => tokens.join(' ') };
const at = (seconds) => special.firstTime + seconds * 50;
const sound = hiss(30);

/** Plays a decoder that, given the tokens so far, likes those of `next` in their order. The window begins at 100 s. */
function read(next, { english = 0.99, noSpeech = 0.01, likelihood = 0.9, samples = sound, choice = {} } = {}) {
  const decoding = readWindow(writer, { offset: 100 * RATE, samples }, choice);
  const tokens = [];
  let step = decoding.next();
  while (!step.done) {
    tokens.splice(step.value.position, Infinity, step.value.token);
    const scores = new Float32Array(whisper.config.vocab_size).fill(-40);
    if (tokens.length === 1) {
      scores[special.prompts.en[0]] = Math.log(english);
      scores[special.prompts.es[0]] = Math.log(1 - english);
      scores[special.noSpeech] = Math.log(noSpeech);
    } else for (const [rank, token] of next(tokens.slice(3)).entries()) scores[token] = Math.log(likelihood) - rank;
    step = decoding.next(scores);
  }
  return { ...step.value, seconds: step.value.length / RATE };
}

const saying =
  (...script) =>
  (before) => [script[before.length] ?? special.end];
const spans = ({ segments }) => segments.map(({ start, end, text }) => [start, end, text]);
const sentence = saying(at(0), 1, 2, at(4));

test('a finished window is dealt with whole, in the times of the recording', () => {
  const window = read(saying(at(1), 1, 2, at(4), at(6), 3, at(20)));
  expect(spans(window)).toEqual([
    [101, 104, '1 2'],
    [106, 120, '3'],
  ]);
  expect(window.seconds).toBe(30);
  expect(window.segments[0].confidence).toBeCloseTo(0.9);
});

test.each([
  ['a time without words', [at(22)]],
  ['words without an end', [at(22), 3, 4]],
])('a window that stops on %s ends with its last whole segment', (_, rest) => {
  const window = read(saying(at(0), 1, at(21), ...rest));
  expect([spans(window), window.seconds]).toEqual([[[100, 121, '1']], 21]);
});

test('words without any end are kept, so that the recording moves on', () => {
  const window = read(saying(at(0), 1, 2));
  expect([spans(window), window.seconds]).toEqual([[[100, 130, '1 2']], 30]);
});

test('words that are put into silence, or past the end, are dropped', () => {
  const samples = joinSamples([hiss(5), new Float32Array(10 * RATE)]);
  const window = read(saying(at(0), 1, at(5), at(6), 2, at(12), at(16), 3, at(20)), { samples });
  expect(spans(window)).toEqual([[100, 105, '1']]);
});

test('a loop is left after its first round, and what follows it is kept', () => {
  const stuck = (before) => {
    if (before.length === 0) return [at(0)];
    return { 7: [8], 8: [9], 9: [7, 10], 10: [at(9)] }[before.at(-1)] ?? [before.length === 1 ? 7 : special.end];
  };
  expect(spans(read(stuck))).toEqual([[100, 109, '7 8 9 10']]);
});

test.each([
  [{ english: 0.99, noSpeech: 0.9, likelihood: 0.2 }, 1],
  [{ english: 0.6, noSpeech: 0.1, likelihood: 0.8 }, 1],
  [{ english: 0.6, noSpeech: 0.9, likelihood: 0.8 }, 0],
  [{ english: 0.6, noSpeech: 0.1, likelihood: 0.2 }, 0],
])('with %j a window has %i segments', (opinion, count) => {
  const window = read(sentence, opinion);
  expect([window.segments.length, window.seconds]).toEqual([count, count ? 30 : 25]);
});

test.each([
  [0.4, {}, 'es'],
  [0.4, { usual: 'en' }, 'en'],
  [0.01, { usual: 'en' }, 'es'],
  [0.01, { given: 'en' }, 'en'],
])('English with probability %f and the choice %j is written as %s', (english, choice, language) => {
  expect(read(sentence, { english, choice }).language).toBe(language);
});

test('a phrase that goes round is found, and one that is said twice is not', () => {
  fc.assert(
    fc.property(fc.nat(20), fc.integer({ min: 1, max: 30 }), (before, period) => {
      const said = (rounds) => [...range(before).map((i) => 100 + i), ...range(rounds * period).map((i) => i % period)];
      expect(secondRound(said(2))).toBeNull();
      expect(secondRound(said(Math.max(3, Math.ceil(20 / period))))).toBe(before + period);
    }),
  );
});

test('stretches are cut in pauses, lose no sample, and do not depend on the blocks', async () => {
  const samples = joinSamples(range(14).map(() => sound));
  for (const second of [50, 140, 300]) samples.fill(0.2, second * RATE, (second + 0.6) * RATE);
  for (const size of [65_537, samples.length]) {
    const blocks = range(Math.ceil(samples.length / size)).map((i) => samples.subarray(i * size, (i + 1) * size));
    const stretches = await collect(stretchesOf(blocks));
    expect(stretches.map(({ offset }) => offset / RATE)).toBeAllClose([0, 140.3, 300.3], 0.1);
    const joined = joinSamples(stretches.map((one) => one.samples));
    expect(Buffer.from(joined.buffer).equals(Buffer.from(samples.buffer))).toBe(true);
  }
});
