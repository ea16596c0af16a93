import { test } from '@jest/globals';
import { realData } from '../support/folders.ts';
import { expectLibrosa, librosa, RESAMPLED, SAME_SAMPLES } from './librosa.ts';
import { audio, featuresOf, spoken } from './support.ts';

test.each(librosa.debate)('debate speech matches librosa from the file on: $recording', async (expected) => {
  const { recording, start, end, rate } = expected;
  const source = audio({ mfcc_rate: rate, mfcc_normalise: 'none' });
  const [features] = await featuresOf(source, [spoken('clip', [realData(recording), start, end])]);
  expectLibrosa(features, expected, recording.endsWith('.wav') ? SAME_SAMPLES : RESAMPLED);
});
