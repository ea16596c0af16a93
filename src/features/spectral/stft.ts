export const WINDOW = 2048;
export const HOP = 512;
export const BINS = WINDOW / 2 + 1;

/** |STFT|², [frames, BINS] */
export interface Spectrogram {
  readonly frames: number;
  readonly power: Float32Array;
}

/** A real frame is transformed as half as many complex points: even samples real, odd samples imaginary. */
const POINTS = WINDOW / 2;

function table(length: number, value: (i: number) => number): Float64Array {
  return Float64Array.from({ length }, (_, i) => value(i));
}

const HANN = table(WINDOW, (i) => 0.5 - 0.5 * Math.cos((2 * Math.PI * i) / WINDOW));
/** exp(-2πik / WINDOW) */
const COS = table(WINDOW, (k) => Math.cos((2 * Math.PI * k) / WINDOW));
const SIN = table(WINDOW, (k) => -Math.sin((2 * Math.PI * k) / WINDOW));
/** The point that each first butterfly begins with: its position, with the four base-4 digits reversed. */
const REVERSED = Int32Array.from({ length: POINTS / 4 }, (_, i) =>
  Number.parseInt([...i.toString(4).padStart(4, '0')].reverse().join(''), 4),
);

const frame = new Float32Array(WINDOW);
const re = new Float64Array(POINTS);
const im = new Float64Array(POINTS);

/** The first stage of a radix-4 FFT by decimation in time. It needs no twiddle factors, and applies the window. */
function firstStage(): void {
  for (let at = 0; at < POINTS; at += 4) {
    const a = 2 * REVERSED[at >> 2];
    const b = a + POINTS / 2;
    const c = b + POINTS / 2;
    const d = c + POINTS / 2;
    const sumRe = frame[a] * HANN[a] + frame[c] * HANN[c];
    const gapRe = frame[a] * HANN[a] - frame[c] * HANN[c];
    const sumIm = frame[a + 1] * HANN[a + 1] + frame[c + 1] * HANN[c + 1];
    const gapIm = frame[a + 1] * HANN[a + 1] - frame[c + 1] * HANN[c + 1];
    const bRe = frame[b] * HANN[b];
    const bIm = frame[b + 1] * HANN[b + 1];
    const dRe = frame[d] * HANN[d];
    const dIm = frame[d + 1] * HANN[d + 1];
    re[at] = sumRe + (bRe + dRe);
    im[at] = sumIm + (bIm + dIm);
    re[at + 1] = gapRe + (bIm - dIm);
    im[at + 1] = gapIm - (bRe - dRe);
    re[at + 2] = sumRe - (bRe + dRe);
    im[at + 2] = sumIm - (bIm + dIm);
    re[at + 3] = gapRe - (bIm - dIm);
    im[at + 3] = gapIm + (bRe - dRe);
  }
}

function laterStages(): void {
  for (let quarter = 4; quarter < POINTS; quarter *= 4) {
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

function storePower(power: Float32Array, offset: number): void {
  // With E and O the spectra of the even and the odd samples, X[k] = E + wO and X[POINTS - k] = conj(E - wO).
  for (let k = 0; k <= POINTS / 2; k++) {
    const mirror = (POINTS - k) & (POINTS - 1);
    const evenRe = re[k] + re[mirror];
    const evenIm = im[k] - im[mirror];
    const oddRe = im[k] + im[mirror];
    const oddIm = re[mirror] - re[k];
    const turnedRe = oddRe * COS[k] - oddIm * SIN[k];
    const turnedIm = oddRe * SIN[k] + oddIm * COS[k];
    power[offset + k] = 0.25 * ((evenRe + turnedRe) ** 2 + (evenIm + turnedIm) ** 2);
    power[offset + POINTS - k] = 0.25 * ((evenRe - turnedRe) ** 2 + (evenIm - turnedIm) ** 2);
  }
}

/** Periodic Hann window, centred frames, edges padded with zeros. The result is written into `reused` if it fits. */
export function spectrogram(samples: Float32Array, reused = new Float32Array()): Spectrogram {
  const frames = 1 + Math.floor(samples.length / HOP);
  const size = frames * BINS;
  const power = size <= reused.length ? reused.subarray(0, size) : new Float32Array(size);
  for (let i = 0; i < frames; i++) {
    const start = i * HOP - WINDOW / 2;
    if (start < 0 || start + WINDOW > samples.length) frame.fill(0);
    frame.set(samples.subarray(Math.max(start, 0), start + WINDOW), Math.max(-start, 0));
    firstStage();
    laterStages();
    storePower(power, i * BINS);
  }
  return { frames, power };
}
