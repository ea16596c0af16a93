const IDS_SHOWN = 5;

/** "3 utterances (a, b, c)", cut short when there are many. */
export function naming(noun: string, items: readonly { readonly id: string }[]): string {
  const ids = items.slice(0, IDS_SHOWN).map(({ id }) => id);
  if (items.length === 1) return `${noun} ${ids[0]}`;
  return `${items.length} ${noun}s (${ids.join(', ')}${items.length > IDS_SHOWN ? ', ...' : ''})`;
}

/** Inside its callers, V8's Maglev compiler makes one plain loop about four times slower than these three passes. */
export function allFinite(values: Float32Array): boolean {
  return ![Number.NaN, Infinity, -Infinity].some((value) => values.includes(value));
}
