import type { Json } from '../base/hash.ts';
import { memoised, pieces, total } from '../base/lists.ts';
import { warn } from '../base/log.ts';
import type { Utterance } from '../corpora/types.ts';

import { cached } from './cache/cached.ts';
import type { DefinedSource, EncoderLayer, Extraction, Extractor } from './cache/extractor.ts';
import { batchesByRecording, clips, estimateSeconds } from './clips.ts';
import { AUDIO, decoderOf, TEXT } from './content.ts';
import {
  asSpeech,
  asText,
  type Checkpoint,
  type LayerChoice,
  layerRange,
  openCheckpoint,
} from './encoders/checkpoint.ts';
import type { TextEncoderOptions } from './encoders/frozen.ts';
import { SAMPLE_RATE } from './encoders/waveform.ts';
import { downloadCheckpoint } from './encoders/weights.ts';
import { naming } from './problems.ts';
import type { Pending } from './source.ts';

const TEXTS_PER_BATCH = 512;
/** For estimates only. Measured on the MM-USED transcripts. */
const CHARACTERS_PER_TOKEN = 4.7;
const SPECIAL_TOKENS = 2;
/** Raised when a clip's sums change their order. In float32 that moves the last digit, but 8 bits magnify it. */
const INT8_SPEECH_ROUNDING = 3;

/** How many layers below the chosen one the states lie. */
type Lower = number | 'all';

/** A checkpoint, and which of its hidden states, each from 0 to its depth. */
export interface Chosen {
  readonly checkpoint: Checkpoint;
  readonly layers: readonly number[];
}

function describe(
  chosen: () => Promise<Chosen>,
  more: (checkpoint: Checkpoint, part?: 'meaning') => object = () => ({}),
): Pick<Extractor, 'label' | 'version' | 'downloads' | 'download'> {
  return {
    async label(): Promise<string> {
      const { checkpoint, layers } = await chosen();
      return `${checkpoint.name} layer${layers.length > 1 ? 's' : ''} ${layers.join(', ')}`;
    },
    async version(part): Promise<Json> {
      const { checkpoint, layers } = await chosen();
      const layer = layers.length > 1 ? layers : layers[0];
      return { checkpoint: await checkpoint.identify(), layer, ...more(checkpoint, part) };
    },
    download: async () => downloadCheckpoint((await chosen()).checkpoint),
    async downloads(): Promise<Pending[]> {
      const downloads = await (await chosen()).checkpoint.pending();
      return downloads.map((download) => ({ action: 'download', ...download }));
    },
  };
}

/** `options` may give each text one vector in place of its tokens' states. */
export function textExtractor(
  chosen: () => Promise<Chosen>,
  options?: () => Promise<Pick<TextEncoderOptions, 'head' | 'tokenize'>>,
): Extractor {
  return {
    ...describe(chosen),
    content: TEXT,
    async size(utterances): ReturnType<Extractor['size']> {
      const frames = total(utterances.map(({ text }) => text.length / CHARACTERS_PER_TOKEN + SPECIAL_TOKENS));
      return { frames, width: (await chosen()).checkpoint.width };
    },
    batches: (utterances) => pieces(utterances, TEXTS_PER_BATCH),
    async start(_utterances, compute): Promise<Extraction> {
      const { openTextEncoder } = await import('./encoders/frozen.ts');
      const { checkpoint, layers } = await chosen();
      const encoder = await openTextEncoder(checkpoint, { layer: layers, compute, ...(await options?.()) });
      const cut = new Map<string, Utterance>();
      return {
        lanes: 1,
        async *run(batch): ReturnType<Extraction['run']> {
          for await (const { index, states, truncated } of encoder.stream(batch.map(({ text }) => text))) {
            if (truncated) cut.set(batch[index].id, batch[index]);
            yield { utterance: batch[index], sequence: states };
          }
        },
        close(): Promise<void> {
          if (cut.size)
            warn(`${checkpoint.name} truncated ${naming('utterance', [...cut.values()])} to its limit on tokens`);
          return encoder.close();
        },
      };
    },
  };
}

function speechExtractor(chosen: () => Promise<Chosen>): Extractor {
  return {
    ...describe(chosen, ({ precision }, part) => ({
      ...decoderOf(part),
      ...(precision === 'int8' && !part && { rounding: INT8_SPEECH_ROUNDING }),
    })),
    content: AUDIO,
    async size(utterances): ReturnType<Extractor['size']> {
      const [seconds, { checkpoint }] = await Promise.all([estimateSeconds(utterances), chosen()]);
      const { hop, width } = asSpeech(checkpoint);
      return seconds === null ? null : { frames: seconds * (SAMPLE_RATE / hop), width };
    },
    batches: batchesByRecording,
    async start(_utterances, compute): Promise<Extraction> {
      const { openSpeechEncoder } = await import('./encoders/frozen.ts');
      const { checkpoint, layers } = await chosen();
      const encoder = await openSpeechEncoder(checkpoint, { layer: layers, compute });
      return {
        lanes: 1,
        async *run(batch): ReturnType<Extraction['run']> {
          for await (const clip of clips(batch, SAMPLE_RATE)) {
            if ('problem' in clip) yield clip;
            else yield { utterance: clip.utterance, sequence: (await encoder.encode([clip.samples]))[0] };
          }
        },
        close: () => encoder.close(),
      };
    },
  };
}

/** The checkpoint is opened when it is first needed. */
function layerSource(
  open: () => Promise<Checkpoint>,
  [layer, lower]: readonly [LayerChoice, Lower],
  extractorOf: (chosen: () => Promise<Chosen>) => Extractor,
): DefinedSource {
  const chosen = memoised<void, Promise<Chosen>>(async (): Promise<Chosen> => {
    const checkpoint = await open();
    return { checkpoint, layers: [layerRange(checkpoint, layer, lower)[0]] };
  });
  return cached({
    ...extractorOf(chosen),
    async layer(): Promise<EncoderLayer> {
      const { checkpoint, layers } = await chosen();
      return {
        pass: await checkpoint.identify(),
        number: layers[0],
        sideBySide: (numbers) => extractorOf(async () => ({ checkpoint, layers: numbers })),
      };
    },
  });
}

export function textEncoderSource(name: string, layer: LayerChoice, lower: Lower = 0): DefinedSource {
  return layerSource(() => openCheckpoint(name).then(asText), [layer, lower], textExtractor);
}

export function speechEncoderSource(name: string, layer: LayerChoice, lower: Lower = 0): DefinedSource {
  return layerSource(() => openCheckpoint(name).then(asSpeech), [layer, lower], speechExtractor);
}
