import { z } from 'zod';
import { tfidfVectorizer } from '../features/blocks.ts';
import type { TfidfSettings } from '../features/tfidf.ts';
import { TOKENIZER_NAMES } from '../features/words.ts';
import type { VectorInputs } from './vector-learner.ts';

type FieldsOf<T> = { [K in keyof T]: z.ZodType<T[K]> };

export function tfidfFields(defaults: TfidfSettings): FieldsOf<TfidfSettings> {
  return {
    tokenizer: z.enum(TOKENIZER_NAMES).default(defaults.tokenizer).describe('how text is cut into words'),
    ngrams: z.int().min(1).max(5).default(defaults.ngrams).describe('the longest run of words that is a term'),
    min_count: z.int().min(1).default(defaults.min_count).describe('leave out terms found in fewer training texts'),
    log_counts: z.boolean().default(defaults.log_counts).describe('count a term that occurs n times as 1 + ln n'),
  };
}

export function vectorInputs(settings: TfidfSettings): VectorInputs {
  return { vectorizers: [{ modality: 'text', vectorizer: tfidfVectorizer(settings) }], resources: [] };
}
