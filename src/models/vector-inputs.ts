import { z } from 'zod';
import { mapValues } from '../base/lists.ts';
import type { InputMode } from '../corpora/types.ts';
import { STATISTICS, summaryVectorizer, tfidfVectorizer } from '../features/blocks.ts';
import { type AudioSettings, audioFields, audioSource } from '../features/settings.ts';
import type { TfidfSettings } from '../features/tfidf.ts';
import { TOKENIZER_NAMES } from '../features/words.ts';
import type { Fields, Settings } from '../training/learner.ts';
import type { VectorInputs } from './vector-learner.ts';

const { audio_features, audio_layer, mfcc_rate } = audioFields;
const AUDIO = { audio_features, audio_layer, mfcc_rate };
const BOTH = {
  audio_weight: z.number().positive().default(0.5).describe("the audio vector's typical length, beside text's 1"),
};

type InputFields = { [K in keyof TfidfSettings]: z.ZodType<TfidfSettings[K]> } & typeof AUDIO & typeof BOTH;

export type WithInputs<F extends Fields> = InputFields & F;

/** The settings that say how an utterance becomes a vector, followed by the model's `own`. */
export function vectorFields<F extends Fields>(
  input: InputMode,
  defaults: TfidfSettings,
  own: F,
): Partial<WithInputs<F>> {
  const text = {
    tokenizer: z.enum(TOKENIZER_NAMES).default(defaults.tokenizer).describe('how text is cut into words'),
    ngrams: z.int().min(1).max(5).default(defaults.ngrams).describe('the longest run of words that is a term'),
    min_count: z.int().min(1).default(defaults.min_count).describe('leave out terms found in fewer training texts'),
    log_counts: z.boolean().default(defaults.log_counts).describe('count a term that occurs n times as 1 + ln n'),
  };
  const inputs = { text, audio: AUDIO, 'text-audio': { ...text, ...AUDIO, ...BOTH } }[input];
  return { ...inputs, ...own } as Partial<WithInputs<F>>;
}

/** Text is TF-IDF. Audio is four statistics over time of each spectral feature, or the mean of any other. */
export function vectorInputs(settings: Settings<InputFields>): VectorInputs {
  const text = { modality: 'text', vectorizer: tfidfVectorizer(settings) } as const;
  if (settings.input === 'text') return { vectorizers: [text], resources: [] };

  const spectral = settings.audio_features === 'mfcc';
  const defaults = mapValues(audioFields, (field) => field.parse(undefined)) as AudioSettings;
  const source = audioSource({ ...defaults, ...settings, audio_mean: !spectral });
  const length = settings.input === 'audio' ? 1 : settings.audio_weight;
  const audio = {
    modality: 'audio',
    vectorizer: summaryVectorizer(source, spectral ? STATISTICS : ['mean'], length),
  } as const;
  return { vectorizers: settings.input === 'audio' ? [audio] : [text, audio], resources: [source] };
}
