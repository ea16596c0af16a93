import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { makeDocument, neighbours } from '../../../src/corpora/documents.ts';
import { predictAblated, shuffleModality } from '../../../src/experiment/execute/ablate.ts';

function speech(length) {
  const spoken = Array.from({ length }, (_, i) => ({
    id: `${i}`,
    text: `${i}`,
    speaker: null,
    spans: [{ recording: 'r', start: i, end: i + 1 }],
  }));
  return makeDocument('d', spoken).utterances.map((one) => ({ id: one.id, utterances: [one], label: 0, group: 'd' }));
}

const sources = ({ text, spans }) => ({ text: Number(text), audio: spans[0].start });

test("shuffling gives every example another's modality, uses each once, and leaves the other alone", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 30 }),
      fc.constantFrom('text', 'audio'),
      fc.nat(),
      (length, modality, seed) => {
        const shuffled = shuffleModality(speech(length), modality, seed).map(({ utterances }) => utterances[0]);
        const taken = shuffled.map((one) => sources(one)[modality]);
        expect(taken.filter((source, i) => source === i)).toEqual([]);
        expect(new Set(taken).size).toBe(length);
        for (const [i, one] of shuffled.entries()) {
          expect(sources(one)[modality === 'text' ? 'audio' : 'text']).toBe(i);
          expect(one.borrowedFrom).toEqual({ text: one.text, audio: String(one.spans[0].start) });
        }
      },
    ),
  );
});

test("a model that reads context meets the donor's neighbours in that modality", () => {
  const inner = shuffleModality(speech(40), 'audio', 1)
    .map(({ utterances }) => utterances[0])
    .filter((one) => Object.values(sources(one)).every((i) => i > 1 && i < 38));
  expect(inner.length).toBeGreaterThan(20);
  for (const one of inner) {
    const [{ before, after }, { text, audio }] = [neighbours(one, 2), sources(one)];
    expect([...before, ...after].map(sources)).toEqual(
      [-2, -1, 1, 2].map((by) => ({ text: text + by, audio: audio + by })),
    );
  }
});

test('zeroing is left to the model', async () => {
  const examples = speech(3);
  const predictor = { predict: async (...given) => given };
  expect(await predictAblated(predictor, examples, { modality: 'text', method: 'zero' }, 1)).toEqual([
    examples,
    'text',
  ]);
  expect(await predictAblated(predictor, examples, null, 1)).toEqual([examples, undefined]);
});
