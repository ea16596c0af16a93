import { statSync } from 'node:fs';
import { sha256 } from '../base/hash.ts';
import { memoised, total, unique } from '../base/lists.ts';
import { audioCheck } from '../io/audio/presence.ts';
import { fingerprints } from '../io/files/fingerprints.ts';
import { areWords } from './tags.ts';
import type { Document, Example, Fold, Utterance } from './types.ts';

/** Below this share of overlap, what recurs is stock phrases such as "Thank you." */
export const NOTABLE_OVERLAP = 0.02;

/** Equal for utterances that have the same text and the same audio. */
export type ContentKey = (utterance: Utterance) => string;

/** Case, spacing and Unicode form make no new sentence. */
export function comparableText(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .trim()
    .replace(/\s{2,}|[^\S ]/g, ' ');
}

/** Words recur in any text, so a word is a repeat only at its place in a copy of its whole document. */
export function wordKeys(): ContentKey {
  const copyOf = memoised((document?: Document) =>
    sha256(comparableText(document?.utterances.map(({ text }) => text).join(' ') ?? '')).slice(0, 16),
  );
  return ({ place }) => `${copyOf(place?.document)} ${place?.position}`;
}

/** A recording is read only if it may be a copy: another has its size, and the same words at the same times. */
export async function contentKeys(examples: readonly Example[]): Promise<ContentKey> {
  if (areWords(examples)) return wordKeys();
  const utterances = unique(examples.flatMap((example) => example.utterances));
  const sayings = Map.groupBy(
    utterances,
    ({ text, spans }) => `${spans.map(({ start, end }) => [start, end])}\0${comparableText(text)}`,
  );
  const isPresent = audioCheck();
  const suspects = [...sayings.values()].flatMap((alike) => {
    const recordings =
      alike.length > 1
        ? unique(alike.filter(isPresent).flatMap(({ spans }) => spans.map(({ recording }) => recording)))
        : [];
    return [...Map.groupBy(recordings, (path) => statSync(path).size).values()]
      .filter(({ length }) => length > 1)
      .flat();
  });
  const hashes = await fingerprints(suspects);
  const keys = new Map<Utterance, string>();
  for (const [i, alike] of [...sayings.values()].entries()) {
    for (const one of alike)
      keys.set(one, [i, ...one.spans.map(({ recording }) => hashes.get(recording) ?? recording)].join('\0'));
  }
  return (utterance) => keys.get(utterance) as string;
}

/** The examples that training has met, whole or in one utterance of a pair. Validation data count as met by the test. */
export async function overlapOf({
  train,
  validation,
  test,
}: Fold): Promise<Record<'validation' | 'test', Set<Example>>> {
  const keyOf = await contentKeys([...train, ...validation, ...test]);
  const met = (earlier: readonly Example[], examples: readonly Example[]): Set<Example> => {
    const seen = new Set(earlier.flatMap(({ utterances }) => utterances.map(keyOf)));
    return new Set(examples.filter(({ utterances }) => utterances.some((one) => seen.has(keyOf(one)))));
  };
  return { validation: met(train, validation), test: met([...train, ...validation], test) };
}

/**
 * Joins the blocks of examples that have content in common: first whole examples, then first utterances, then any.
 * A join is passed over if it would leave too few blocks for `piles`, or one half as large again as a pile.
 */
export function joinRepeats<T extends Example>(blocks: readonly T[][], keyOf: ContentKey, piles: number): T[][] {
  const sizes = blocks.map(({ length }) => length);
  const room = total(sizes) * Math.min(0.5, 1.5 / piles);
  const parents = blocks.map((_, i) => i);
  const rootOf = (block: number): number => {
    while (parents[block] !== block) block = parents[block] = parents[parents[block]];
    return block;
  };
  const members = blocks.flatMap((examples, block) =>
    examples.map(({ utterances }) => ({ block, keys: utterances.map(keyOf) })),
  );
  const links = [
    (keys: string[]) => [keys.toSorted().join('\n')],
    (keys: string[]) => [keys[0]],
    (keys: string[]) => keys,
  ];
  let count = blocks.length;
  for (const linksOf of links) {
    const holders = members.flatMap(({ block, keys }) => linksOf(keys).map((link) => ({ block, link })));
    for (const sharing of Map.groupBy(holders, ({ link }) => link).values()) {
      const roots = unique(sharing.map(({ block }) => rootOf(block)));
      const size = total(roots.map((root) => sizes[root]));
      if (size > room || count - roots.length + 1 < piles) continue;
      for (const root of roots) parents[root] = roots[0];
      sizes[roots[0]] = size;
      count -= roots.length - 1;
    }
  }
  return Array.from(Map.groupBy(blocks.keys(), rootOf).values(), (joined) => joined.flatMap((block) => blocks[block]));
}
