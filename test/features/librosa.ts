import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { repository } from '../support/folders.ts';

/** What test/oracles/spectral.py wrote. */
export const librosa = JSON.parse(readFileSync(join(repository, 'test/oracles/expected/spectral.json'), 'utf8'));

const COLUMNS = { hertz: [0, 2], rollOff: [2, 3], contrast: [3, 9], top: [9, 10], chroma: [10, 22], mfcc: [22, 45] };

export const SAME_SAMPLES = { hertz: 0.01, contrast: 1e-3, top: 1e-3, chroma: 1e-4, mfcc: 1e-3 };
/** The top contrast band's valley lies in the resampling filter's stop band. */
export const RESAMPLED = { hertz: 1, contrast: 0.05, top: 3, chroma: 1e-3, mfcc: 0.1 };

export function expectLibrosa({ shape, data }, { frames, rows, rate }, tolerances) {
  expect(shape).toEqual([frames, 45]);
  const oneBin = rate / 2048 + 0.01;
  for (const [frame, row] of Object.entries(rows)) {
    for (const [family, [first, end]] of Object.entries(COLUMNS)) {
      const values = data.subarray(frame * 45 + first, frame * 45 + end);
      expect(values).toBeAllClose(row.slice(first, end), tolerances[family] ?? oneBin);
    }
  }
}
