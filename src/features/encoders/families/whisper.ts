import { z } from 'zod';
import { InputError } from '../../../base/errors.ts';
import { add, dim, slice } from '../../../engine/graph/ops.ts';
import { staticDim, type Tensor } from '../../../engine/graph/tensor.ts';
import { gelu, layerNorm } from '../../../engine/nn/layers.ts';
import { filled, normal, type Scope } from '../../../engine/nn/scope.ts';
import type { Sequence } from '../../../engine/nn/sequence.ts';
import { frozenClip } from '../clip.ts';
import { convolve, padded } from '../convolution.ts';
import type { Family, SpeechBackbone } from '../family.ts';
import type { CheckpointFiles } from '../files.ts';
import { logMel, MEL_HOP, MEL_WINDOW } from '../log-mel.ts';
import { activation, count, encoderLayer, type LayerDesign, noDropout } from '../transformer.ts';
import { extractorSettings, filledUp, SAMPLE_RATE } from '../waveform.ts';

/** The frames of 30 s. */
const POSITIONS = 1500;

const whisperConfig = z.object({
  d_model: count.default(384),
  encoder_layers: count.default(4),
  encoder_attention_heads: count.default(6),
  encoder_ffn_dim: count.default(1536),
  num_mel_bins: count.default(80),
  max_source_positions: z.literal(POSITIONS).optional(),
  activation_function: activation,
  dropout: noDropout,
  attention_dropout: noDropout,
  activation_dropout: noDropout,
});

type WhisperConfig = z.output<typeof whisperConfig>;

async function openPreprocessor(files: CheckpointFiles): ReturnType<SpeechBackbone['preprocessor']> {
  const { n_fft = MEL_WINDOW, hop_length = MEL_HOP } = await extractorSettings(files);
  if (n_fft === MEL_WINDOW && hop_length === MEL_HOP) return (waveform) => filledUp(waveform, MEL_WINDOW);
  const found = `${files.name} has n_fft = ${n_fft} and hop_length = ${hop_length}`;
  throw new InputError(`${found}; use a Whisper checkpoint with the usual ${MEL_WINDOW} and ${MEL_HOP}`);
}

function convolution(scope: Scope, x: Tensor, channels: number, stride: number): Tensor {
  const weight = scope.variable('weight', [channels, staticDim(x, 1), 3], normal(0.02));
  return gelu(convolve(padded(x, 1), weight, stride, scope.variable('bias', [channels], filled(0))));
}

function build(config: WhisperConfig, files: CheckpointFiles): SpeechBackbone {
  const { d_model: width, encoder_layers: depth } = config;
  const design: LayerDesign = {
    hidden_size: width,
    num_attention_heads: config.encoder_attention_heads,
    intermediate_size: config.encoder_ffn_dim,
    hidden_act: config.activation_function,
    layer_norm_eps: 1e-5,
    projections: ['self_attn.q_proj', 'self_attn.k_proj', 'self_attn.v_proj'],
    unbiased: ['self_attn.k_proj'],
    attention: { merge: 'self_attn.out_proj', norm: 'self_attn_layer_norm' },
    feedForward: { widen: 'fc1', narrow: 'fc2', norm: 'final_layer_norm' },
    dropout: { hidden: config.dropout, attention: config.attention_dropout, activation: config.activation_dropout },
    normalisesFirst: true,
  };
  return {
    modality: 'speech',
    width,
    depth,
    // The spectrum's frames are centred, so one hop of samples already makes a frame.
    window: MEL_HOP,
    hop: 2 * MEL_HOP,
    longestSeconds: (POSITIONS * 2 * MEL_HOP) / SAMPLE_RATE,
    preprocessor: () => openPreprocessor(files),
    // A clip takes only the positions that it fills. One padded to 30 s gives the states that the decoder expects.
    embed(scope, waveform): Sequence {
      const here = scope.at('encoder');
      const fine = convolution(here.at('conv1'), logMel(waveform, config.num_mel_bins), width, 1);
      const x = convolution(here.at('conv2'), fine, width, 2);
      const positions = here.variable('embed_positions.weight', [POSITIONS, width], normal(0.02));
      return frozenClip(add(x, slice(positions, 0, 0, dim(x, 0))));
    },
    layers: (scope, layout, dense) => (rows, index) => {
      const x = encoderLayer(scope.at('encoder.layers', index), design, { rows, layout }, dense);
      return index === depth - 1 ? layerNorm(scope.at('encoder.layer_norm'), x) : x;
    },
  };
}

/** Radford et al. (2022): the encoder, which reads a log-mel spectrum through two convolutions. */
export const whisper: Family<SpeechBackbone, WhisperConfig> = {
  name: 'Whisper',
  modelTypes: ['whisper'],
  prefix: 'model.',
  shortNames: { whisper: 'openai/whisper-base' },
  config: whisperConfig,
  build,
};
