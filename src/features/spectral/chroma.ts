import { hostTable } from '../../base/host-tensor.ts';
import { argmax, range } from '../../base/lists.ts';
import { add, div, exp, floor, matmul, max, maximum, mul, sqrt, square, sub, sumOfSquares } from '../../graph/ops.ts';
import { constant, type Tensor } from '../../graph/tensor.ts';
import { BINS, type Spectrogram, WINDOW } from './stft.ts';

export const CLASSES = 12;
/** Tuning is estimated to a hundredth of a semitone. */
const TUNINGS = 100;
const SMALLEST_FLOAT = 2 ** -126;
const LOWEST_PEAK_HERTZ = 150;
const HIGHEST_PEAK_HERTZ = 4000;

function semitonesAboveA0(hertz: number): number {
  return CLASSES * Math.log2(hertz / 27.5);
}

/** Adds the local maxima that exceed a tenth of the frame's largest value, each refined by a parabola. */
function collectPeaks(power: Float32Array, first: number, end: number, bins: number[], heights: number[]): void {
  let largest = 0;
  for (let bin = 0; bin < power.length; bin++) if (power[bin] > largest) largest = power[bin];
  const least = 0.1 * largest;
  for (let bin = first; bin < end; bin++) {
    const here = power[bin];
    if (here <= least || here <= power[bin - 1] || here < power[bin + 1]) continue;
    const slope = (power[bin + 1] - power[bin - 1]) / 2;
    const shift = -slope / (power[bin + 1] + power[bin - 1] - 2 * here);
    bins.push(bin + shift);
    heights.push(here + 0.5 * slope * shift);
  }
}

/** In semitones from A440: the commonest deviation among the stronger half of the clip's peaks. */
export function estimateTuning({ power, frames }: Spectrogram, rate: number): number {
  const [first, end] = [LOWEST_PEAK_HERTZ, HIGHEST_PEAK_HERTZ].map((hertz) => Math.ceil((hertz * WINDOW) / rate));
  const bins: number[] = [];
  const heights: number[] = [];
  for (let i = 0; i < frames; i++) collectPeaks(power.subarray(i * BINS, (i + 1) * BINS), first, end, bins, heights);
  if (!bins.length) return 0;
  const median = Float64Array.from(heights).sort()[heights.length >> 1];
  const counts = new Int32Array(TUNINGS);
  for (let i = 0; i < bins.length; i++) {
    if (heights[i] >= median) counts[Math.floor(((semitonesAboveA0((bins[i] * rate) / WINDOW) + 0.5) % 1) * TUNINGS)]++;
  }
  return argmax(counts) / TUNINGS - 0.5;
}

function gaussian(x: Tensor): Tensor {
  return exp(mul(square(x), -0.5));
}

/** [BINS, CLASSES]: a bump around each pitch class, of unit length in each bin, times a Gaussian over octaves. */
function chromaFilters(rate: number, tuning: Tensor): Tensor {
  const pitches = range(BINS + 1).map((bin) => semitonesAboveA0((bin * rate) / WINDOW));
  pitches[0] = pitches[1] - 1.5 * CLASSES;
  const perBin = (value: (bin: number) => number): Tensor => constant(hostTable(BINS, 1, value));
  // Class 0 is C, three semitones above A.
  const above = sub(constant(hostTable(BINS, CLASSES, (bin, i) => (pitches[bin] - (i + 3)) % CLASSES)), tuning);
  const distance = sub(above, mul(floor(add(div(above, CLASSES), 0.5)), CLASSES));
  const halfWidth = perBin((bin) => Math.max(pitches[bin + 1] - pitches[bin], 1) / 2);
  const bumps = gaussian(div(distance, halfWidth));
  const aboveCentre = sub(
    perBin((bin) => pitches[bin] - 5 * CLASSES),
    tuning,
  );
  return mul(bumps, div(gaussian(div(aboveCentre, 2 * CLASSES)), sqrt(sumOfSquares(bumps, [1], true))));
}

/** [frames, CLASSES], each frame over its maximum. */
export function chroma(power: Tensor, tuning: Tensor, rate: number): Tensor {
  const energy = matmul(power, chromaFilters(rate, tuning));
  return div(energy, maximum(max(energy, [1], true), SMALLEST_FLOAT));
}
