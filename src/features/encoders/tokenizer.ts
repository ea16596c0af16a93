import { readFileSync } from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { type CheckpointFiles, checkpointJson } from './files.ts';

/**
 * Parts the two texts of a pair. Unicode keeps noncharacters for a program's own use. A stray one does turn up in
 * files, so this is a run of three.
 */
export const PAIR_SEPARATOR = '\uFDD0\uFDEF\uFDD1';

/** One text that is tokenised as this pair, whatever the two hold. */
export function joinPair(first: string, second: string): string {
  return [first, second].map((text) => text.replaceAll(PAIR_SEPARATOR, ' ')).join(PAIR_SEPARATOR);
}

export interface Subwords {
  /** With the special tokens. */
  readonly ids: readonly number[];
  /** For each token, 1 in the second text of a pair and otherwise 0. */
  readonly segments: readonly number[];
  /** A text that is too long loses its end, but no special token. Of a pair, the longer is cut first. */
  readonly truncated: boolean;
}

export type SubwordTokenizer = (text: string) => Subwords;

/** The content of a tokenizer.json. */
export interface TokenizerDefinition {
  readonly normalizer: { readonly type: string } | null;
  readonly pre_tokenizer: { readonly type: string } | null;
  readonly [part: string]: unknown;
}

interface Settings {
  readonly model_max_length?: number;
  readonly do_lower_case?: boolean;
  readonly strip_accents?: boolean | null;
  readonly tokenize_chinese_chars?: boolean;
  readonly add_prefix_space?: boolean;
}

export async function linesOf(files: CheckpointFiles, name: string): Promise<string[] | undefined> {
  const path = await files.file(name);
  return path ? readFileSync(path, 'utf8').trimEnd().split(/\r?\n/) : undefined;
}

/** The first two of `names` open and close every text. */
export function specialTokens(
  vocab: Record<string, number>,
  names: readonly string[],
  type = 'BertProcessing',
): object {
  const [cls, sep] = names.map((name) => [name, vocab[name]]);
  return {
    added_tokens: names
      .filter((name) => name in vocab)
      .map((name) => ({ id: vocab[name], content: name, special: true })),
    post_processor: { type, cls, sep },
    decoder: null,
  };
}

/** As in transformers, tokenizer_config.json has the last word. */
function withSettings(definition: TokenizerDefinition, settings: Settings): object {
  const { do_lower_case: lowercase, strip_accents, tokenize_chinese_chars: handle_chinese_chars } = settings;
  const override = (part: TokenizerDefinition['normalizer'], type: string, fields: object): object | null =>
    part?.type === type
      ? { ...part, ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) }
      : part;
  return {
    ...definition,
    normalizer: override(definition.normalizer, 'BertNormalizer', { lowercase, strip_accents, handle_chinese_chars }),
    pre_tokenizer: override(definition.pre_tokenizer, 'ByteLevel', { add_prefix_space: settings.add_prefix_space }),
  };
}

/** How many tokens each of two texts keeps. As in transformers, an odd one goes to the longer, or else to the second. */
function longestFirst(first: number, second: number, room: number): [number, number] {
  const shorter = Math.min(first, second, room >> 1);
  return first > second ? [room - shorter, shorter] : [shorter, room - shorter];
}

/** `older` stands in for a missing tokenizer.json, from the vocabulary files that came before it. */
export async function openTokenizer(
  files: CheckpointFiles,
  positions: number,
  older?: (files: CheckpointFiles) => Promise<TokenizerDefinition | undefined>,
  given?: number,
): Promise<SubwordTokenizer> {
  const definition = (await checkpointJson<TokenizerDefinition>(files, 'tokenizer.json')) ?? (await older?.(files));
  if (!definition) throw new InputError(`${files.name} has no tokenizer.json; save its tokenizer beside it`);
  const settings = (await checkpointJson<Settings>(files, 'tokenizer_config.json')) ?? {};
  const library = new (await import('@huggingface/tokenizers')).Tokenizer(withSettings(definition, settings), settings);
  const limit = Math.min(positions, given ?? settings.model_max_length ?? Infinity);
  // An added token comes back in its normalised spelling, which the vocabulary may lack.
  const added = [...library.get_added_tokens_decoder().values()].filter(({ normalized }) => normalized);
  const respelt = new Map(added.map(({ content, id }) => [library.normalizer?.(content), id]));
  const unknown = library.model?.unk_token_id as number;
  const frame = (first: string[], second?: string[]): { tokens: string[]; token_type_ids?: number[] } =>
    library.post_processor?.(first, second ?? null, true) ?? { tokens: [...first, ...(second ?? [])] };
  return (text) => {
    const at = text.indexOf(PAIR_SEPARATOR);
    const texts = at < 0 ? [text] : [text.slice(0, at), text.slice(at + PAIR_SEPARATOR.length)];
    const [first, second] = texts.map((one): string[] => library.tokenize(one));
    const room = limit - frame([], second && []).tokens.length;
    const kept = longestFirst(first.length, second?.length ?? 0, room);
    const { tokens, token_type_ids } = frame(first.slice(0, kept[0]), second?.slice(0, kept[1]));
    return {
      ids: tokens.map((token) => respelt.get(token) ?? library.token_to_id(token) ?? unknown),
      segments: token_type_ids ?? tokens.map(() => 0),
      truncated: first.length + (second?.length ?? 0) > room,
    };
  };
}
