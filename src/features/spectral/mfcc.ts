import { range } from '../../base/lists.ts';
import { Filterbank, toDecibels } from './filters.ts';
import { BINS, type Spectrogram, WINDOW } from './stft.ts';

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
function melFilters(rate: number): Filterbank {
  const corners = range(MELS + 2).map((i) => melToHertz((hertzToMel(rate / 2) * i) / (MELS + 1)));
  return new Filterbank(
    range(MELS).map((mel) => {
      const [low, centre, high] = corners.slice(mel);
      return range(BINS).map((bin) => {
        const hertz = (bin * rate) / WINDOW;
        const height = Math.min((hertz - low) / (centre - low), (high - hertz) / (high - centre));
        return (Math.max(0, height) * 2) / (high - low);
      });
    }),
  );
}

/** The kept rows of the orthonormal DCT-II. */
const COSINES = new Filterbank(
  KEPT.map((k) => range(MELS).map((mel) => Math.sqrt(2 / MELS) * Math.cos((Math.PI * k * (mel + 0.5)) / MELS))),
);

/** Gives a function from a clip's spectrogram to its coefficients, [frames, MFCC_WIDTH]. */
export function mfcc(rate: number): (clip: Spectrogram) => Float32Array {
  const filters = melFilters(rate);
  return ({ power, frames }) => {
    const mels = filters.apply(power, frames);
    toDecibels(mels);
    return COSINES.apply(mels, frames).subarray(0, frames * MFCC_WIDTH);
  };
}
