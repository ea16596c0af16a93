import { looseName } from '../../io/formats/table.ts';
import type { Part } from '../types.ts';

const PART_NAMES: Record<Part, RegExp> = {
  train: /^train(ing)?(_set)?$/,
  validation: /^(val|valid|validate|validation|dev|devel|development)(_set)?$/,
  test: /^test(ing)?(_set)?$/,
};

export function partNamed(name: string): Part | null {
  const loose = looseName(name);
  return (Object.keys(PART_NAMES) as Part[]).find((part) => PART_NAMES[part].test(loose)) ?? null;
}

/** `1.0` and `1,0` as `1`, and `0,5` as `0.5`: what pandas and spreadsheets make of numbers. */
export function plainNumber(text: string): string {
  return text.replace(/^(-?\d+)[.,]0+$/, '$1').replace(/^(-?\d+),(\d+)$/, '$1.$2');
}

/** Equal for all spellings of one label, speaker or group. */
export function spellingKey(text: string): string {
  return looseName(plainNumber(text.replace(/(?<=\p{L})\.$/u, '')));
}

/** Maps each of the values to the commonest spelling of it. */
export function commonestSpellings(values: Iterable<string>): Map<string, string> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const spellings = new Map<string, string>();
  for (const variants of Map.groupBy(counts, ([value]) => spellingKey(value)).values()) {
    const [[commonest]] = variants.sort(([a, countA], [b, countB]) => countB - countA || (a < b ? 1 : -1));
    for (const [value] of variants) spellings.set(value, plainNumber(commonest));
  }
  return spellings;
}
