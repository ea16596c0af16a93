import { argmax, range } from '../../base/lists.ts';
import { Filterbank } from './filters.ts';
import { BINS, type Spectrogram, WINDOW } from './stft.ts';

export const CLASSES = 12;
/** Tuning is estimated to a hundredth of a semitone. */
const TUNINGS = 100;
/** Leaving out the tails of the bumps more than halves the work. */
const NEGLIGIBLE_BUMP = 1e-5;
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
function estimateTuning({ power, frames }: Spectrogram, rate: number): number {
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

/** Gaussian bumps around each pitch class, of unit length in each bin, times a Gaussian over octaves. */
function chromaFilters(rate: number, tuning: number): Filterbank {
  const pitches = range(BINS + 1).map((bin) => semitonesAboveA0((bin * rate) / WINDOW) - tuning);
  pitches[0] = pitches[1] - 1.5 * CLASSES;
  const columns = range(BINS).map((bin) => {
    const width = Math.max(pitches[bin + 1] - pitches[bin], 1);
    const bumps = range(CLASSES).map((pitchClass) => {
      // Class 0 is C, three semitones above A.
      const distance = ((pitches[bin] - (pitchClass + 3) + 10.5 * CLASSES) % CLASSES) - CLASSES / 2;
      return Math.exp(-0.5 * ((2 * distance) / width) ** 2);
    });
    const scale = Math.exp(-0.5 * ((pitches[bin] / CLASSES - 5) / 2) ** 2) / Math.hypot(...bumps);
    return bumps.map((bump) => (bump < NEGLIGIBLE_BUMP ? 0 : bump * scale));
  });
  return new Filterbank(range(CLASSES).map((pitchClass) => columns.map((column) => column[pitchClass])));
}

/** Gives a function from a clip's spectrogram to its chroma, [frames, CLASSES], each frame over its maximum. */
export function chroma(rate: number): (clip: Spectrogram) => Float32Array {
  const byTuning = new Map<number, Filterbank>();
  return (clip) => {
    const tuning = estimateTuning(clip, rate);
    const filters = byTuning.get(tuning) ?? chromaFilters(rate, tuning);
    byTuning.set(tuning, filters);
    const values = filters.apply(clip.power, clip.frames).subarray(0, clip.frames * CLASSES);
    for (let frame = 0; frame < clip.frames; frame++) {
      const [first, end] = [frame * CLASSES, (frame + 1) * CLASSES];
      let largest = 0;
      for (let i = first; i < end; i++) if (values[i] > largest) largest = values[i];
      if (largest > 0) for (let i = first; i < end; i++) values[i] /= largest;
    }
    return values;
  };
}
