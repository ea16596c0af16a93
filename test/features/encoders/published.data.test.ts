import { describe, expect, test } from '@jest/globals';
import { sha256 } from '../../../src/base/hash.ts';
import { bytesOf } from '../../../src/base/host-tensor.ts';
import { openCheckpoint } from '../../../src/features/encoders/checkpoint.ts';
import { openSpeechEncoder, openTextEncoder } from '../../../src/features/encoders/frozen.ts';
import { filledUp } from '../../../src/features/encoders/waveform.ts';
import { CPU } from '../../support/graphs.ts';
import { featuresOf, said, textFeature } from '../support.ts';
import { expectAsTransformers } from './families.ts';
import { encodeOnce, expectedJson, oracle } from './oracle.ts';

const { texts, ids, waveforms, row, tensors } = oracle('real');
const sampled = ({ data }) => data.filter((_, i) => i % 193 === 0);

test.each(['bert', 'roberta'])('%s tokenises as transformers', async (name) => {
  const tokenize = await (await openCheckpoint(name)).preprocessor();
  expect(texts.map((text) => tokenize(text).ids)).toEqual(ids[name]);
});

describe.each([
  [7, 0],
  [12, 1],
])('hidden state %i is within 1e-3 of transformers', (layer, stored) => {
  test.each(['bert', 'roberta'])('%s', async (name) => {
    const { states } = await encodeOnce(openTextEncoder, name, { layer }, texts);
    expect(states.map(sampled)).toBeAllClose(
      texts.map((_, i) => row(`${name}/${i}`, stored)),
      1e-3,
    );
  });

  test('wav2vec2', async () => {
    const states = await encodeOnce(openSpeechEncoder, 'wav2vec2', { layer }, waveforms);
    expect(states.map(sampled)).toBeAllClose(
      waveforms.map((_, i) => row(`wav2vec2/${i}`, stored)),
      1e-3,
    );
  });
});

test.each([
  [3, 0],
  [6, 1],
])("Whisper's hidden state %i is within 1e-3 of transformers", async (layer, stored) => {
  const states = await encodeOnce(openSpeechEncoder, 'whisper', { layer }, waveforms);
  expect(states.map(sampled)).toBeAllClose(
    waveforms.map((_, i) => row(`whisper/${i}`, stored)),
    1e-3,
  );
});

test('so is its last one on a clip padded to 30 s', async () => {
  const [states] = await encodeOnce(openSpeechEncoder, 'whisper', {}, [filledUp(waveforms[0], 480_000)]);
  expect(sampled(states)).toBeAllClose(tensors['whisper/padded'].data, 1e-3);
});

// The other families' checkpoints are larger, and are in the long tier.
test('DistilBERT is within 1e-3 of transformers', () => expectAsTransformers('distilbert/distilbert-base-uncased'));

test('all-MiniLM-L6-v2 gives the vectors of sentence-transformers', async () => {
  const { source } = textFeature('sentence-transformers/all-MiniLM-L6-v2', { sentence_pooling: true });
  const vectors = await featuresOf(
    source,
    texts.map((text) => said(text, text)),
  );
  expect(vectors.map(({ data }) => data.filter((_, i) => i % 16 === 0))).toBeAllClose(
    expectedJson('sentence-vectors').published,
    1e-5,
  );
});

test("in int8 too, a text's states do not depend on its batch", async () => {
  const encoder = await openTextEncoder(await openCheckpoint('roberta:int8'), { compute: CPU });
  const many = [
    'We must cut the tax on work.',
    'We must not cut a single tax.',
    'That is not what he said to us in May.',
  ];
  const { states } = await encoder.encode(many);
  for (const [i, text] of many.entries())
    expect((await encoder.encode([text])).states[0].data).toBeAllClose(states[i].data, 1e-5);
  await encoder.close();
});

test.each(['wav2vec2', 'wav2vec2:int8', 'whisper', 'whisper:int8'])(
  '%s gives the same bits on any number of threads',
  async (name) => {
    const chirp = Float32Array.from({ length: 60_000 }, (_, i) => 0.3 * Math.sin((i * i) / 1e5) * Math.sin(i / 900));
    const clips = [60_000, 3000, 400].map((length) => chirp.subarray(0, length));
    const bitsOn = async (threads) => {
      const states = await encodeOnce(openSpeechEncoder, name, { layer: 1, compute: { ...CPU, threads } }, clips);
      return states.map((one) => sha256(bytesOf(one)));
    };
    const alone = await bitsOn(1);
    for (const threads of [2, 7, 16]) expect(await bitsOn(threads)).toEqual(alone);
  },
);
