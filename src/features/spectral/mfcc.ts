import { hostTable } from '../../base/host-tensor.ts';
import { range } from '../../base/lists.ts';
import { matmul } from '../../graph/ops.ts';
import { constant, type Tensor } from '../../graph/tensor.ts';
import { decibels } from './decibels.ts';
import { BINS, WINDOW } from './stft.ts';

const MELS = 128;
/** Both papers compute 25 coefficients and drop the first two. */
const KEPT = range(25).slice(2);
export const MFCC_WIDTH = KEPT.length;

// Slaney's scale is linear up to 1 kHz, which is 15 mel, and logarithmic above.
const LOG_STEP = Math.log(6.4) / 27;

function hertzToMel(hertz: number): number {
  return hertz < 1000 ? (3 * hertz) / 200 : 15 + Math.log(hertz / 1000) / LOG_STEP;
}

function melToHertz(mel: number): number {
  return mel < 15 ? (200 * mel) / 3 : 1000 * Math.exp(LOG_STEP * (mel - 15));
}

/** Triangles of unit area, evenly spaced in mel from 0 to the Nyquist frequency. */
function melFilters(rate: number): Tensor {
  const corners = range(MELS + 2).map((i) => melToHertz((hertzToMel(rate / 2) * i) / (MELS + 1)));
  return constant(
    hostTable(BINS, MELS, (bin, mel) => {
      const hertz = (bin * rate) / WINDOW;
      const rising = (hertz - corners[mel]) / (corners[mel + 1] - corners[mel]);
      const falling = (corners[mel + 2] - hertz) / (corners[mel + 2] - corners[mel + 1]);
      return (Math.max(0, Math.min(rising, falling)) * 2) / (corners[mel + 2] - corners[mel]);
    }),
  );
}

/** [frames, MFCC_WIDTH]: the kept part of the orthonormal DCT-II of the mel spectrum in decibels. */
export function mfcc(power: Tensor, rate: number): Tensor {
  const cosine = (mel: number, i: number): number =>
    Math.sqrt(2 / MELS) * Math.cos((Math.PI * KEPT[i] * (mel + 0.5)) / MELS);
  return matmul(decibels(matmul(power, melFilters(rate))), constant(hostTable(MELS, MFCC_WIDTH, cosine)));
}
