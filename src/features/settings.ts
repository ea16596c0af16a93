import { statSync } from 'node:fs';
import { z } from 'zod';
import { InputError, unknownChoice } from '../base/errors.ts';
import type { DefinedSource } from './cache/extractor.ts';
import { speechEncoderSource, textEncoderSource } from './encoded.ts';
import { scaleByClip, scaleFixed, spectralSource } from './spectral/source.ts';
import { suppliedSource } from './supplied.ts';
import { averaged, pooled, scaled, strided } from './views.ts';
import { fromFile, GLOVE, glove, type WordVectors } from './word-vectors.ts';

export { requireAudio } from './content.ts';
export type { WordVectors };

export const AUDIO_FEATURES = ['mfcc', 'wav2vec2', 'hubert', 'wavlm'];
export const TEXT_FEATURES = ['bert', 'roberta'];

const ELSEWHERE = 'a Hugging Face name, a checkpoint folder or a .safetensors file';
const LAYERS = '0 is its input, 1 the first, -1 the last';

export const audioFields = {
  audio_features: z
    .string()
    .default('mfcc')
    .describe(`${AUDIO_FEATURES.join(', ')}, ${ELSEWHERE}`),
  audio_layer: z.int().default(-1).describe(`the speech encoder's layer: ${LAYERS}`),
  audio_stride: z.int().min(1).default(1).describe('keep one frame in this many; not for mfcc'),
  audio_mean: z.boolean().default(false).describe('average over time, to one vector per clip'),
  // The top contrast band begins at 6,400 Hz.
  mfcc_rate: z.int().min(14_000).max(48_000).default(16_000).describe('the sample rate of the analysis, in hertz'),
  mfcc_pooling: z.int().min(1).default(1).describe('average blocks of this many frames'),
  mfcc_normalise: z
    .enum(['fixed', 'clip', 'none'])
    .default('fixed')
    .describe('fixed: constant scales, to about unit size; clip: z-scores within each clip; none: hertz and decibels'),
};

export type AudioSettings = z.output<z.ZodObject<typeof audioFields>>;

export interface TextFields {
  readonly text_features: z.ZodDefault<z.ZodString>;
  readonly text_layer: z.ZodDefault<z.ZodInt>;
}

export interface TextSettings {
  readonly text_features: string;
  readonly text_layer: number;
}

export function textFields(defaultFeatures: string): TextFields {
  const words = GLOVE.includes(defaultFeatures) ? 'glove.6B.{50,100,200,300}d, a text file of word vectors, ' : '';
  return {
    text_features: z
      .string()
      .default(defaultFeatures)
      .describe(`${words}${TEXT_FEATURES.join(', ')}, ${ELSEWHERE}`),
    text_layer: z.int().default(-1).describe(`the text encoder's layer: ${LAYERS}`),
  };
}

function onDisk(name: string): 'file' | 'folder' | null {
  const found = statSync(name, { throwIfNoEntry: false });
  return found ? (found.isDirectory() ? 'folder' : 'file') : null;
}

export function isFeatureFile(name: string): boolean {
  return /\.safetensors$/i.test(name);
}

/** What a value of `text_features` names: word vectors, an encoder, or a user's file of features. */
export function textKind(name: string): 'words' | 'encoder' | 'file' {
  if (TEXT_FEATURES.includes(name)) return 'encoder';
  if (isFeatureFile(name)) return 'file';
  return /^glove[^/\\]*$|\.(txt|vec|gz)$/i.test(name) || onDisk(name) === 'file' ? 'words' : 'encoder';
}

function existingFile(path: string): string {
  if (onDisk(path) !== 'file') throw new InputError(`there is no file ${path}; check the path`);
  return path;
}

/** A bare word is taken for a slip: hub names have an owner, or are old ones such as bert-base-cased. */
export function isCheckpointName(name: string): boolean {
  return name.endsWith(':int8') || onDisk(name) === 'folder' || /^\w[\w.-]*[/-][\w.-]+(@.+)?$/.test(name);
}

function encoderName(name: string, what: string, known: readonly string[]): string {
  if (known.includes(name) || isCheckpointName(name)) return name;
  throw unknownChoice(what, name, [...known, ELSEWHERE]);
}

function mfccSource({ mfcc_rate, mfcc_pooling, mfcc_normalise, audio_mean }: AudioSettings): DefinedSource {
  const frames = spectralSource(mfcc_rate);
  const shortened = audio_mean ? averaged(frames) : pooled(frames, mfcc_pooling);
  if (mfcc_normalise === 'none') return shortened;
  if (mfcc_normalise === 'fixed') return scaled(shortened, 'fixed scales', scaleFixed);
  if (!audio_mean) return scaled(shortened, 'z-scores', scaleByClip);
  throw new InputError(
    'the mean of z-scores is zero for every clip; with audio_mean, set mfcc_normalise to fixed or none',
  );
}

export function audioSource(settings: AudioSettings): DefinedSource {
  const name = settings.audio_features;
  if (name === 'mfcc') return mfccSource(settings);
  const frames = isFeatureFile(name)
    ? suppliedSource(existingFile(name), 'audio')
    : speechEncoderSource(encoderName(name, 'audio features', AUDIO_FEATURES), settings.audio_layer);
  return settings.audio_mean ? averaged(frames) : strided(frames, settings.audio_stride);
}

/** A vector for every token, special ones included; with `mean`, their average. */
export function textSource({ text_features: name, text_layer }: TextSettings, { mean = false } = {}): DefinedSource {
  const kind = textKind(name);
  if (kind === 'words') {
    throw new InputError(`${name} names word vectors, which this model does not read; use bert, roberta, ${ELSEWHERE}`);
  }
  const tokens =
    kind === 'file'
      ? suppliedSource(existingFile(name), 'text')
      : textEncoderSource(encoderName(name, 'text features', TEXT_FEATURES), text_layer);
  return mean ? averaged(tokens) : tokens;
}

/** GloVe by name, or the path of a GloVe or word2vec text file. */
export function wordVectors(name: string): WordVectors {
  if (GLOVE.includes(name)) return glove(name);
  if (onDisk(name) === 'file') return fromFile(async () => name);
  throw unknownChoice('word vectors', name, [...GLOVE, 'the path of a GloVe or word2vec text file']);
}
