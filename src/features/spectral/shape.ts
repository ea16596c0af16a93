import { toDecibels } from './filters.ts';
import { BINS, type Spectrogram, WINDOW } from './stft.ts';

const ROLL_OFF_SHARE = 0.85;
/** The lower edges of the contrast bands, in hertz. The last band runs to the Nyquist frequency. */
const BAND_EDGES = [0, 200, 400, 800, 1600, 3200, 6400];
const CONTRAST_QUANTILE = 0.02;

/** Centroid, bandwidth and roll-off, then the contrast of each band. */
export const SHAPE_WIDTH = 3 + BAND_EDGES.length;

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

const magnitudes = new Float64Array(BINS);
const extremes = new Float64Array(BINS);

/**
 * The mean of the band's `count` largest magnitudes, or with `sign` -1 its smallest. Few values displace the ones
 * held, so this is much faster than sorting.
 */
function extremeMean({ first, end, count }: Band, sign: number): number {
  for (let i = 0; i < count; i++) extremes[i] = -Infinity;
  let least = -Infinity;
  // Speech spectra fall, so peaks are sought from below and valleys from above.
  for (let bin = sign > 0 ? first : end - 1, left = end - first; left > 0; left--, bin += sign) {
    const value = sign * magnitudes[bin];
    if (value <= least) continue;
    let at = count - 1;
    for (; at > 0 && extremes[at - 1] < value; at--) extremes[at] = extremes[at - 1];
    extremes[at] = value;
    least = extremes[count - 1];
  }
  let sum = 0;
  for (let i = 0; i < count; i++) sum += extremes[i];
  return (sign * sum) / count;
}

/** Fills `magnitudes`, and writes the frame's centroid, bandwidth and roll-off in hertz. Silence leaves zeros. */
function moments(power: Float32Array, hertzPerBin: number, output: Float32Array, offset: number): void {
  let mass = 0;
  let first = 0;
  let second = 0;
  for (let bin = 0; bin < magnitudes.length; bin++) {
    const magnitude = Math.sqrt(power[bin]);
    magnitudes[bin] = magnitude;
    mass += magnitude;
    first += magnitude * bin;
    second += magnitude * (bin * bin);
  }
  if (mass === 0) return;
  const centroid = first / mass;
  let rollOff = BINS - 1;
  for (let above = magnitudes[rollOff]; above <= (1 - ROLL_OFF_SHARE) * mass; above += magnitudes[rollOff]) rollOff--;
  output[offset] = centroid * hertzPerBin;
  output[offset + 1] = Math.sqrt(Math.max(second / mass - centroid * centroid, 0)) * hertzPerBin;
  output[offset + 2] = rollOff * hertzPerBin;
}

/** Gives a function from a clip's spectrogram to the shape of each frame, [frames, SHAPE_WIDTH]. */
export function shape(rate: number): (clip: Spectrogram) => Float32Array {
  const bands = contrastBands(rate);
  return ({ power, frames }) => {
    const output = new Float32Array(frames * SHAPE_WIDTH);
    const peaks = new Float32Array(frames * bands.length);
    const valleys = new Float32Array(peaks.length);
    for (let frame = 0, at = 0; frame < frames; frame++) {
      moments(power.subarray(frame * BINS, (frame + 1) * BINS), rate / WINDOW, output, frame * SHAPE_WIDTH);
      for (const band of bands) {
        peaks[at] = extremeMean(band, 1);
        valleys[at++] = extremeMean(band, -1);
      }
    }
    toDecibels(peaks);
    toDecibels(valleys);
    for (let frame = 0, at = 0; frame < frames; frame++) {
      for (let column = 3; column < SHAPE_WIDTH; column++, at++) {
        output[frame * SHAPE_WIDTH + column] = peaks[at] - valleys[at];
      }
    }
    return output;
  };
}
