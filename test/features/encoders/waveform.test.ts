import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { range } from '../../../src/base/lists.ts';
import { windows } from '../../../src/features/encoders/waveform.ts';

test('the kept frames of the windows are the frames of the whole, however the samples arrive', async () => {
  const framesIn = (length) => Math.floor((length - 5) / 4) + 1;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 5, max: 15_000 }), fc.integer({ min: 1, max: 9000 }), async (length, size) => {
      const samples = Float32Array.from(range(length));
      const blocks = range(Math.ceil(length / size)).map((i) => samples.subarray(i * size, (i + 1) * size));
      const starts = [];
      for await (const { samples, from, to } of windows(blocks, { window: 5, hop: 4 })) {
        starts.push(
          ...range(framesIn(samples.length))
            .slice(from, to)
            .map((frame) => samples[4 * frame]),
        );
      }
      expect(starts).toEqual(range(framesIn(length)).map((frame) => 4 * frame));
    }),
  );
});
