export const WINDOW = 2048;
export const HOP = 512;
export const BINS = WINDOW / 2 + 1;

/** A real frame is transformed as half as many complex points: even samples real, odd samples imaginary. */
const POINTS = WINDOW / 2;

function table(length: number, value: (i: number) => number): Float64Array {
  return Float64Array.from({ length }, (_, i) => value(i));
}

const HANN = table(WINDOW, (i) => 0.5 - 0.5 * Math.cos((2 * Math.PI * i) / WINDOW));
/** exp(-2πik / WINDOW) */
const COS = table(WINDOW, (k) => Math.cos((2 * Math.PI * k) / WINDOW));
const SIN = table(WINDOW, (k) => -Math.sin((2 * Math.PI * k) / WINDOW));
/** Each point's index with its five base-4 digits reversed. */
const REVERSED = Int32Array.from({ length: POINTS }, (_, i) =>
  Number.parseInt([...i.toString(4).padStart(5, '0')].reverse().join(''), 4),
);

const re = new Float64Array(POINTS);
const im = new Float64Array(POINTS);

/** Radix-4 decimation in time, in place, on points that are already in digit-reversed order. */
function transform(): void {
  for (let quarter = 1; quarter < POINTS; quarter *= 4) {
    const turn = WINDOW / (4 * quarter);
    for (let k = 0; k < quarter; k++) {
      const t = (k * turn) | 0;
      const c1 = COS[t];
      const s1 = SIN[t];
      const c2 = COS[2 * t];
      const s2 = SIN[2 * t];
      const c3 = COS[3 * t];
      const s3 = SIN[3 * t];
      for (let a = k; a < POINTS; a += 4 * quarter) {
        const b = a + quarter;
        const c = b + quarter;
        const d = c + quarter;
        const bRe = re[b] * c1 - im[b] * s1;
        const bIm = re[b] * s1 + im[b] * c1;
        const cRe = re[c] * c2 - im[c] * s2;
        const cIm = re[c] * s2 + im[c] * c2;
        const dRe = re[d] * c3 - im[d] * s3;
        const dIm = re[d] * s3 + im[d] * c3;
        const evenSumRe = re[a] + cRe;
        const evenSumIm = im[a] + cIm;
        const evenGapRe = re[a] - cRe;
        const evenGapIm = im[a] - cIm;
        re[a] = evenSumRe + (bRe + dRe);
        im[a] = evenSumIm + (bIm + dIm);
        re[b] = evenGapRe + (bIm - dIm);
        im[b] = evenGapIm - (bRe - dRe);
        re[c] = evenSumRe - (bRe + dRe);
        im[c] = evenSumIm - (bIm + dIm);
        re[d] = evenGapRe - (bIm - dIm);
        im[d] = evenGapIm + (bRe - dRe);
      }
    }
  }
}

function framePower(padded: Float32Array, start: number, power: Float32Array, offset: number): void {
  for (let i = 0; i < POINTS; i++) {
    re[REVERSED[i]] = padded[start + 2 * i] * HANN[2 * i];
    im[REVERSED[i]] = padded[start + 2 * i + 1] * HANN[2 * i + 1];
  }
  transform();
  // With E and O the spectra of the even and the odd samples, X[k] = E + wO and X[POINTS - k] = conj(E - wO).
  for (let k = 0; k <= POINTS / 2; k++) {
    const mirror = (POINTS - k) & (POINTS - 1);
    const evenRe = re[k] + re[mirror];
    const evenIm = im[k] - im[mirror];
    const oddRe = im[k] + im[mirror];
    const oddIm = re[mirror] - re[k];
    const turnedRe = oddRe * COS[k] - oddIm * SIN[k];
    const turnedIm = oddRe * SIN[k] + oddIm * COS[k];
    power[offset + k] = 0.25 * (square(evenRe + turnedRe) + square(evenIm + turnedIm));
    power[offset + POINTS - k] = 0.25 * (square(evenRe - turnedRe) + square(evenIm - turnedIm));
  }
}

function square(x: number): number {
  return x * x;
}

/** |STFT|² of each frame: periodic Hann window, centred frames, edges padded with zeros. */
export function powerSpectra(samples: Float32Array): Float32Array[] {
  const padded = new Float32Array(samples.length + WINDOW);
  padded.set(samples, WINDOW / 2);
  const frames = 1 + Math.floor(samples.length / HOP);
  const power = new Float32Array(frames * BINS);
  return Array.from({ length: frames }, (_, frame) => {
    framePower(padded, frame * HOP, power, frame * BINS);
    return power.subarray(frame * BINS, (frame + 1) * BINS);
  });
}
