import { hostTable } from '../../base/host-tensor.ts';
import {
  abs,
  add,
  arange,
  dim,
  div,
  gather,
  gemm,
  max,
  maximum,
  mul,
  slice,
  split,
  square,
  sub,
  unsqueeze,
} from '../../engine/graph/ops.ts';
import { stableLog } from '../../engine/graph/stable.ts';
import { constant, type Tensor } from '../../engine/graph/tensor.ts';
import { melCorners, melWeight } from '../spectral/mel.ts';
import { convolve } from './convolution.ts';
import { SAMPLE_RATE } from './waveform.ts';

/** 25 ms, every 10 ms. */
export const MEL_WINDOW = 400;
export const MEL_HOP = 160;
const BINS = MEL_WINDOW / 2 + 1;
/** How many powers of ten below a clip's loudest value are told apart. */
const DECADES = 8;

/** The samples with half a window mirrored at each end. */
function reflected(samples: Tensor): Tensor {
  const last = sub(dim(samples, 0), 1);
  const places = abs(sub(arange(add(dim(samples, 0), MEL_WINDOW)), MEL_WINDOW / 2));
  return gather(samples, sub(last, abs(sub(last, places))));
}

/** [2 BINS, 1, MEL_WINDOW]: the cosines and then the sines of the Fourier transform, under a Hann window. */
function fourierKernel(): Tensor {
  const turn = (2 * Math.PI) / MEL_WINDOW;
  const tap = (row: number, t: number): number =>
    (0.5 - 0.5 * Math.cos(turn * t)) * (row < BINS ? Math.cos : Math.sin)(turn * (row % BINS) * t);
  return unsqueeze(constant(hostTable(2 * BINS, MEL_WINDOW, tap)), 1);
}

/** Whisper's input. [samples] to [⌊samples / MEL_HOP⌋, bands], for at least MEL_WINDOW samples. */
export function logMel(samples: Tensor, bands: number): Tensor {
  const spectrum = convolve(unsqueeze(reflected(samples), 1), fourierKernel(), MEL_HOP);
  const [real, imaginary] = split(square(slice(spectrum, 0, 0, -1)), 2, 1);
  const corners = melCorners(bands, SAMPLE_RATE);
  const filters = hostTable(bands, BINS, (band, bin) => melWeight(corners, band, (bin * SAMPLE_RATE) / MEL_WINDOW));
  const power = gemm(add(real, imaginary), constant(filters), { transposeB: true });
  const level = mul(stableLog(maximum(power, 1e-10)), Math.LOG10E);
  return div(add(maximum(level, sub(max(level), DECADES)), 4), 4);
}
