import { z } from 'zod';
import {
  add,
  cast,
  dim,
  div,
  gemm,
  mean,
  mul,
  sizeTensor,
  slice,
  sqrt,
  squeeze,
  sub,
  sum,
  sumOfSquares,
  unsqueeze,
} from '../../../engine/graph/ops.ts';
import { staticDim, type Tensor } from '../../../engine/graph/tensor.ts';
import { layerNorm, linear } from '../../../engine/nn/layers.ts';
import { filled, normal, type Scope } from '../../../engine/nn/scope.ts';
import type { Layout, Sequence } from '../../../engine/nn/sequence.ts';
import { frozenClip } from '../clip.ts';
import { convolve, inBlocks, padded, patches } from '../convolution.ts';
import type { Family, SpeechBackbone } from '../family.ts';
import type { CheckpointFiles } from '../files.ts';
import type { LayerDesign, Positions } from '../transformer.ts';
import { ACTIVATIONS, activation, count, dropoutRate, encoderLayer, layerConfig } from '../transformer.ts';
import { type FrameGeometry, openPreprocessor } from '../waveform.ts';

export const wav2vec2Config = layerConfig.extend({
  conv_dim: z.array(count).default([512, 512, 512, 512, 512, 512, 512]),
  conv_kernel: z.array(count).default([10, 3, 3, 3, 3, 2, 2]),
  conv_stride: z.array(count).default([5, 2, 2, 2, 2, 2, 2]),
  conv_bias: z.boolean().default(false),
  feat_extract_norm: z.enum(['group', 'layer']).default('group'),
  feat_extract_activation: activation,
  num_conv_pos_embeddings: count.default(128),
  num_conv_pos_embedding_groups: count.default(16),
  do_stable_layer_norm: z.boolean().default(false),
  layer_norm_eps: z.number().default(1e-5),
  hidden_dropout: dropoutRate,
  attention_dropout: dropoutRate,
  activation_dropout: dropoutRate,
  vocab_size: count.nullish(),
  pad_token_id: z.int().nonnegative().nullish(),
  conv_pos_batch_norm: z.literal(false).optional(),
  add_adapter: z.literal(false).optional(),
  adapter_attn_dim: z.null().optional(),
});

export type Wav2vec2Config = z.output<typeof wav2vec2Config>;

/**
 * A convolution of `part`, with each channel normalised over the whole `clip`. A channel is w·p for patches p, so its
 * mean is w·E[p] and its variance wᵀ Cov(p) w, and the norm folds into the kernel and its bias.
 */
function groupNormalisedConv(norm: Scope, clip: Tensor, part: Tensor, weight: Tensor, stride: number): Tensor {
  const [channels, taps] = [staticDim(weight, 0), staticDim(weight, 2)];
  // In double precision, since a filter may reject nearly all of the signal.
  const precise = cast(patches(clip, taps, stride), 'float64');
  const centre = mean(precise, [0], true);
  const centred = sub(precise, centre);
  const covariance = div(gemm(centred, centred, { transposeA: true }), cast(sizeTensor(dim(centred, 0)), 'float64'));
  const w = cast(squeeze(weight, 1), 'float64');
  const deviation = cast(sqrt(add(sum(mul(gemm(w, covariance), w), [1]), 1e-5)), 'float32');
  const gain = div(norm.variable('weight', [channels], filled(1)), deviation);
  const bias = sub(norm.variable('bias', [channels], filled(0)), mul(gain, cast(sum(mul(w, centre), [1]), 'float32')));
  return convolve(part, mul(weight, unsqueeze(gain, 1, 2)), stride, bias);
}

function geometryOf({ conv_kernel: kernels, conv_stride: strides }: Wav2vec2Config): FrameGeometry {
  return kernels.reduce(
    ({ window, hop }, kernel, i) => ({ window: window + (kernel - 1) * hop, hop: hop * strides[i] }),
    { window: 1, hop: 1 },
  );
}

/** [samples] to [frames, channels] */
function featureEncoder(scope: Scope, config: Wav2vec2Config, waveform: Tensor): Tensor {
  const clip = unsqueeze(waveform, 1);
  const layer = (x: Tensor, channels: number, i: number): Tensor => {
    const here = scope.at('conv_layers', i);
    const [norm, stride] = [here.at('layer_norm'), config.conv_stride[i]];
    const weight = here.variable('conv.weight', [channels, staticDim(x, 1), config.conv_kernel[i]], normal(0.02));
    const bias = config.conv_bias ? here.variable('conv.bias', [channels], filled(0)) : undefined;
    const activate = ACTIVATIONS[config.feat_extract_activation];
    if (config.feat_extract_norm === 'layer') return activate(layerNorm(norm, convolve(x, weight, stride, bias)));
    return activate(i === 0 ? groupNormalisedConv(norm, clip, x, weight, stride) : convolve(x, weight, stride, bias));
  };
  const width = config.conv_dim[config.conv_dim.length - 1];
  return inBlocks(clip, geometryOf(config), width, (part) => config.conv_dim.reduce(layer, part));
}

/** A wide grouped convolution whose kernel is g v / |v|, with one norm for each tap. x: [frames, width] */
function positionalEmbedding(scope: Scope, config: Wav2vec2Config, x: Tensor): Tensor {
  const { hidden_size: width, num_conv_pos_embeddings: taps, num_conv_pos_embedding_groups: groups } = config;
  const v = scope.variable('weight_v', [width, width / groups, taps], normal(0.02));
  const g = scope.variable('weight_g', [1, 1, taps], filled(1));
  const weight = mul(v, div(g, sqrt(sumOfSquares(v, [0, 1], true))));
  const bias = scope.variable('bias', [width], filled(0));
  const y = inBlocks(padded(x, taps >> 1), { window: taps, hop: 1 }, width, (part) => convolve(part, weight, 1, bias));
  return ACTIVATIONS[config.feat_extract_activation](slice(y, 0, 0, dim(x, 0)));
}

/** Where the families that build on this one differ from it. */
interface Variant {
  readonly normalisesFeatures?: boolean;
  readonly positions?: (layers: Scope, layout: Layout) => (layer: Scope) => Positions;
}

export function buildWav2vec2(config: Wav2vec2Config, files: CheckpointFiles, variant: Variant = {}): SpeechBackbone {
  const { hidden_size: width, num_hidden_layers: depth, do_stable_layer_norm: normalisesFirst } = config;
  const { hidden_dropout: hidden, attention_dropout: attention } = config;
  const norm = (scope: Scope, x: Tensor): Tensor => layerNorm(scope.at('layer_norm'), x, config.layer_norm_eps);
  const design: LayerDesign = {
    ...config,
    projections: ['attention.q_proj', 'attention.k_proj', 'attention.v_proj'],
    attention: { merge: 'attention.out_proj', norm: 'layer_norm' },
    feedForward: {
      widen: 'feed_forward.intermediate_dense',
      narrow: 'feed_forward.output_dense',
      norm: 'final_layer_norm',
    },
    dropout: { hidden, attention, activation: config.activation_dropout },
    normalisesFirst,
  };
  const frames = geometryOf(config);
  return {
    modality: 'speech',
    width,
    depth,
    ...frames,
    // Attention's cost grows with the square of the length. The benchmarks' longest clip has 76.5 s.
    longestSeconds: 80,
    ctc: config.vocab_size ? { size: config.vocab_size, blank: config.pad_token_id ?? 0 } : undefined,
    preprocessor: () => openPreprocessor(files, frames),
    // One clip at a time, since the normalisation over time would let padding change the answer.
    embed(scope, waveform): Sequence {
      let x = featureEncoder(scope.at('feature_extractor'), config, waveform);
      if (variant.normalisesFeatures ?? true) x = norm(scope.at('feature_projection'), x);
      x = linear(scope.at('feature_projection.projection'), x, width);
      x = add(x, positionalEmbedding(scope.at('encoder.pos_conv_embed.conv'), config, x));
      return frozenClip(normalisesFirst ? x : norm(scope.at('encoder'), x));
    },
    layers(scope, layout, dense): ReturnType<SpeechBackbone['layers']> {
      const positions = variant.positions?.(scope.at('encoder.layers'), layout);
      return (rows, index) => {
        const layer = scope.at('encoder.layers', index);
        const x = encoderLayer(layer, design, { rows, layout }, dense, positions?.(layer));
        // The large models normalise before each sublayer, and once more after the last layer.
        return normalisesFirst && index === depth - 1 ? norm(scope.at('encoder'), x) : x;
      };
    },
  };
}

/** Baevski et al. (2020) */
export const wav2vec2: Family<SpeechBackbone, Wav2vec2Config> = {
  name: 'wav2vec 2.0',
  modelTypes: ['wav2vec2'],
  prefix: 'wav2vec2.',
  shortNames: { wav2vec2: 'facebook/wav2vec2-base-960h' },
  config: wav2vec2Config,
  build: buildWav2vec2,
};
