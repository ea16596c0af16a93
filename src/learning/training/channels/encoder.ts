import type { Json } from '../../../base/hash.ts';
import { type HostTensor, hostTensor } from '../../../base/host-tensor.ts';
import { memoised } from '../../../base/lists.ts';
import type { Modality, Utterance } from '../../../corpora/types.ts';
import { INDICES } from '../../../engine/graph/tensor.ts';
import { decimate, meanOverTime, type Sequence, singletons } from '../../../engine/nn/sequence.ts';
import {
  asSpeech,
  asText,
  type Checkpoint,
  layerRange,
  openCheckpoint,
} from '../../../features/encoders/checkpoint.ts';
import type { SentenceModules } from '../../../features/encoders/sentence-modules.ts';
import { PAIR_SEPARATOR, type Subwords, type SubwordTokenizer } from '../../../features/encoders/tokenizer.ts';
import { layers } from '../../../features/encoders/transformer.ts';
import { Weights, weightsResource } from '../../../features/encoders/weights.ts';
import type { EncoderUse } from '../../../features/kinds/kind.ts';
import { ownPooling } from '../../../features/text-vectors.ts';
import { reducedLength } from '../../../features/views.ts';
import { frozenWeights } from '../frozen-weights.ts';
import type { Channel, Reader } from './channel.ts';
import { frozenChannel } from './frozen.ts';
import { adapted } from './lora.ts';

/** Only for estimates of memory and time, before the checkpoint's own depth is known. */
const USUAL_DEPTH = 12;
/** What the backward pass needs of one layer and row, for each unit of the encoder's width. Measured on RoBERTa. */
const HELD_BYTES_PER_UNIT = { tuned: 140, adapted: 160 };

/** How many of the layers below the one that is read are trained. For text, `all` starts from the tokens. */
type Tuned = number | 'all';

/** Only a network that was trained on joint pairs has an input for their segments. */
type TokenState = { readonly segments: true } | null;

/** Token ids through the checkpoint's embeddings. */
function tokenChannel(name: string): Channel<TokenState> {
  const tokenizer = memoised<void, Promise<SubwordTokenizer>>(async () =>
    asText(await openCheckpoint(name)).preprocessor(),
  );
  return {
    resources: [],
    tunedLayers: 0,
    width: async () => (await openCheckpoint(name)).width,
    fit: async (utterances) =>
      utterances.some(({ text }) => text.includes(PAIR_SEPARATOR)) ? { segments: true } : null,
    async open(state, utterances): Promise<Reader> {
      const checkpoint = asText(await openCheckpoint(name));
      const tokenize = await tokenizer();
      const tokens = new Map(utterances.map(({ text }) => [text, tokenize(text)]));
      const tokensOf = ({ text }: Utterance): Subwords => tokens.get(text) as Subwords;
      const packed = (batch: readonly Utterance[], key: 'ids' | 'segments'): HostTensor =>
        hostTensor(
          'int64',
          batch.flatMap((one) => tokensOf(one)[key]),
        );
      return {
        length: (utterance) => tokensOf(utterance).ids.length,
        feed: (batch) => ({ ids: packed(batch, 'ids'), ...(state && { segments: packed(batch, 'segments') }) }),
        trace: (scope, batch, layout) =>
          checkpoint.embed(scope, batch('ids', INDICES), layout, state ? batch('segments', INDICES) : undefined),
        close: () => {},
      };
    },
  };
}

/**
 * The top of a pretrained encoder, inside the network's graph, over the cached states of the layers below. With a
 * `rank`, its own weights stay frozen and adapters are trained.
 */
export function encoderChannel(modality: Modality, use: EncoderUse, tuned: Tuned, rank = 0): Channel {
  const { layer, reduction } = use;
  const open = async (): Promise<Checkpoint> => {
    const checkpoint = (modality === 'text' ? asText : asSpeech)(await openCheckpoint(use.checkpoint));
    layerRange(checkpoint, layer, tuned);
    return checkpoint;
  };
  const pooling = async (): Promise<SentenceModules | null> =>
    use.sentencePooling ? ownPooling(await open(), layer) : null;
  const below: Channel =
    tuned === 'all' && modality === 'text' ? tokenChannel(use.checkpoint) : frozenChannel(use.states(tuned));
  return {
    resources: [weightsResource(open, async () => (await pooling())?.identity), ...below.resources],
    tunedLayers: tuned === 'all' ? USUAL_DEPTH : tuned,
    width: async () => (await pooling())?.width ?? below.width(),
    fit: below.fit,
    async open(state: Json, utterances, compute): Promise<Reader> {
      const checkpoint = await open();
      const [from, to] = layerRange(checkpoint, layer, tuned);
      const reader = await below.open(state, utterances, compute);
      const modules = await pooling();
      const weights = await Weights.open(checkpoint);
      const fixed = frozenWeights(weights);
      return {
        ...reader,
        heldBytes: (to - from) * checkpoint.width * HELD_BYTES_PER_UNIT[rank ? 'adapted' : 'tuned'],
        rounds: rank > 0 && checkpoint.precision === 'int8',
        encodedLength: (utterance) => (modules ? 1 : reducedLength(reader.length(utterance), reduction)),
        trace(scope, batch, layout): Sequence {
          const place = scope.at('pretrained');
          const top = tuned && !rank ? place.pretrained((variable) => weights.read(variable)) : place.frozen(fixed);
          const dense = rank ? adapted(place, rank, checkpoint.precision) : undefined;
          const x = layers(top, checkpoint, reader.trace(top, batch, layout), from, to, dense);
          if (modules) return singletons(modules.pool(x));
          if (reduction.pooling === 'none') return decimate(x, reduction.stride);
          return singletons(reduction.pooling === 'mean' ? meanOverTime(x) : asText(checkpoint).pool(top, x));
        },
        close(): void {
          reader.close();
          weights.close();
        },
      };
    },
  };
}
