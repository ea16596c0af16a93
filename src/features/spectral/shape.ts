import { type HostTensors, hostZeros } from '../../base/host-tensor.ts';
import { concat, sub } from '../../graph/ops.ts';
import { input, type Tensor } from '../../graph/tensor.ts';
import { decibels } from './decibels.ts';
import { BINS, type Spectrogram, WINDOW } from './stft.ts';

const ROLL_OFF_SHARE = 0.85;
/** The lower edges of the contrast bands, in hertz. The last band runs to the Nyquist frequency. */
const BAND_EDGES = [0, 200, 400, 800, 1600, 3200, 6400];
const CONTRAST_QUANTILE = 0.02;

/** Centroid, bandwidth and roll-off. */
const MOMENTS = 3;
export const SHAPE_WIDTH = MOMENTS + BAND_EDGES.length;

interface Band {
  readonly first: number;
  readonly end: number;
  /** How many of the largest, and of the smallest, magnitudes are averaged. */
  readonly count: number;
}

function contrastBands(rate: number): Band[] {
  const bins = BAND_EDGES.map((hertz) => (hertz * WINDOW) / rate);
  return bins.map((low, band) => {
    const isLast = band === bins.length - 1;
    const first = Math.max(Math.ceil(low) - 1, 0);
    const top = isLast ? BINS - 1 : Math.floor(bins[band + 1]);
    return { first, end: isLast ? BINS : top, count: Math.max(1, Math.round(CONTRAST_QUANTILE * (top - first + 1))) };
  });
}

const magnitudes = new Float32Array(BINS);
const extremes = new Float32Array(BINS);
// Positive floats are ordered as their bits are, and integers can be sorted without branches.
const magnitudeBits = new Int32Array(magnitudes.buffer);
const extremeBits = new Int32Array(extremes.buffer);

/**
 * The mean of the band's `count` largest magnitudes, or with `sign` -1 its smallest. Few values displace the ones
 * held, so this is much faster than sorting.
 */
function extremeMean({ first, end, count }: Band, sign: number): number {
  const reversal = sign > 0 ? 0 : 0x7fffffff;
  for (let i = 0; i < count; i++) extremeBits[i] = 0;
  let least = 0;
  // Speech spectra fall, so peaks are sought from below and valleys from above.
  for (let bin = sign > 0 ? first : end - 1, left = end - first; left > 0; left--, bin = (bin + sign) | 0) {
    let value = magnitudeBits[bin] ^ reversal;
    if (value <= least) continue;
    for (let i = 0; i < count; i++) {
      const gap = (value - extremeBits[i]) | 0;
      const excess = gap & ~(gap >> 31);
      least = (extremeBits[i] + excess) | 0;
      extremeBits[i] = least;
      value = (value - excess) | 0;
    }
  }
  let sum = 0;
  for (let i = 0; i < count; i++) {
    extremeBits[i] ^= reversal;
    sum += extremes[i];
  }
  return sum / count;
}

/** Fills `magnitudes`, and writes the frame's centroid, bandwidth and roll-off in hertz. Silence leaves zeros. */
function moments(power: Float32Array, hertzPerBin: number, output: Float32Array, offset: number): void {
  let mass = 0;
  let first = 0;
  let second = 0;
  for (let bin = 0; bin < magnitudes.length; bin++) {
    const magnitude = Math.fround(Math.sqrt(power[bin]));
    magnitudes[bin] = magnitude;
    mass += magnitude;
    first += magnitude * bin;
    second += magnitude * bin * bin;
  }
  if (mass === 0) return;
  const centroid = first / mass;
  let rollOff = BINS - 1;
  for (let above = magnitudes[rollOff]; above <= (1 - ROLL_OFF_SHARE) * mass; above += magnitudes[rollOff]) rollOff--;
  output[offset] = centroid * hertzPerBin;
  output[offset + 1] = Math.sqrt(Math.max(second / mass - centroid * centroid, 0)) * hertzPerBin;
  output[offset + 2] = rollOff * hertzPerBin;
}

/** The inputs of `shape`. These scans and selections take longer as operators. */
export function scanFrames({ power, frames }: Spectrogram, rate: number): HostTensors {
  const bands = contrastBands(rate);
  const [hertz, peaks, valleys] = [MOMENTS, bands.length, bands.length].map((n) => hostZeros('float32', [frames, n]));
  for (let frame = 0, at = 0; frame < frames; frame++) {
    moments(power.subarray(frame * BINS, (frame + 1) * BINS), rate / WINDOW, hertz.data, frame * MOMENTS);
    for (const band of bands) {
      peaks.data[at] = extremeMean(band, 1);
      valleys.data[at++] = extremeMean(band, -1);
    }
  }
  return { hertz, peaks, valleys };
}

/** [frames, SHAPE_WIDTH]: the moments, then the contrast of each band. */
export function shape(): Tensor {
  const scanned = (name: string, width: number): Tensor => input(name, { dtype: 'float32', shape: [null, width] });
  const [peaks, valleys] = ['peaks', 'valleys'].map((name) => decibels(scanned(name, BAND_EDGES.length)));
  return concat([scanned('hertz', MOMENTS), sub(peaks, valleys)], 1);
}
