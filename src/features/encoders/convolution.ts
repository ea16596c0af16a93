// Convolutions over time, as products with constant weights. The last digits of ONNX Runtime's own `Conv` depend on the
// number of threads, and those of such a product do not.
import { range } from '../../base/lists.ts';
import { loop } from '../../engine/graph/control.ts';
import {
  add,
  arange,
  concat,
  dim,
  div,
  gather,
  gemm,
  mul,
  reshape,
  sizeTensor,
  slice,
  split,
  squeeze,
  sub,
  swapLastAxes,
  unsqueeze,
  zeros,
} from '../../engine/graph/ops.ts';
import { staticDim, type Tensor } from '../../engine/graph/tensor.ts';
import type { FrameGeometry } from './waveform.ts';

/** Few enough that a block's patches stay in the processor's cache, and enough to be worth reading the weights for. */
const BLOCK_FRAMES = 64;

function windowCount(x: Tensor, window: number, hop: number): Tensor {
  return add(div(sub(sizeTensor(dim(x, 0)), window), hop), 1);
}

/** Of x [frames, channels], every `stride`-th window of `taps` frames: [windows, taps × channels]. */
export function patches(x: Tensor, taps: number, stride: number): Tensor {
  const count = windowCount(x, taps, stride);
  const frames = add(unsqueeze(mul(arange(count), stride), 1), arange(taps));
  return reshape(gather(x, frames), [-1, taps * staticDim(x, 1)]);
}

/** With so many frames of zeros at each end. */
export function padded(x: Tensor, frames: number): Tensor {
  const edge = zeros([frames, staticDim(x, 1)], x.dtype);
  return concat([edge, x, edge], 0);
}

/** x: [frames, channels], weight: [filters, channels / groups, taps]. Gives [windows, filters]. */
export function convolve(x: Tensor, weight: Tensor, stride: number, bias?: Tensor): Tensor {
  const [filters, channels, taps] = range(3).map((axis) => staticDim(weight, axis));
  const groups = staticDim(x, 1) / channels;
  const inGroups = (whole: Tensor, axis: number): Tensor[] => (groups > 1 ? split(whole, groups, axis) : [whole]);
  const kernels = inGroups(reshape(swapLastAxes(weight), [filters, taps * channels]), 0);
  const products = inGroups(x, 1).map((own, group) =>
    gemm(patches(own, taps, stride), kernels[group], { transposeB: true }),
  );
  return bias ? add(concat(products, 1), bias) : concat(products, 1);
}

/** `layers(x)`, a block of frames at a time. The layers make a row of `width` values from each window of x. */
export function inBlocks(
  x: Tensor,
  { window, hop }: FrameGeometry,
  width: number,
  layers: (part: Tensor) => Tensor,
): Tensor {
  const count = div(add(windowCount(x, window, hop), BLOCK_FRAMES - 1), BLOCK_FRAMES);
  const { state } = loop(squeeze(count, 0), [zeros([sizeTensor(0), width], x.dtype)], (index, [before]) => {
    const start = mul(unsqueeze(index, 0), BLOCK_FRAMES * hop);
    const part = slice(x, 0, start, add(start, (BLOCK_FRAMES - 1) * hop + window));
    return { state: [concat([before, layers(part)], 0)], outputs: [] };
  });
  return state[0];
}
