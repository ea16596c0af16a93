export function range(length: number): number[] {
  return Array.from({ length }, (_, i) => i);
}

export function total(values: Iterable<number>): number {
  let sum = 0;
  for (const value of values) sum += value;
  return sum;
}

/** The index of the first largest value. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Consecutive pieces of `size` items; the last may be shorter. */
export function pieces<T>(items: readonly T[], size: number): T[][] {
  return range(Math.ceil(items.length / size)).map((i) => items.slice(i * size, (i + 1) * size));
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  map: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** Computes each key's value once. */
export function memoised<K, V>(
  compute: (argument: K) => V,
  keyOf: (argument: K) => unknown = (same) => same,
): (argument: K) => V {
  const known = new Map<unknown, V>();
  return (argument) => {
    const key = keyOf(argument);
    if (!known.has(key)) known.set(key, compute(argument));
    return known.get(key) as V;
  };
}
