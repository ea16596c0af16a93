import type { Random } from '../base/random.ts';
import type { Example } from './types.ts';

/** Deals each class round the piles in turn, so that sizes and class counts differ by at most one between piles. */
export function stratifiedPiles<T extends Example>(examples: readonly T[], count: number, random: Random): T[][] {
  const piles: T[][] = Array.from({ length: count }, () => []);
  const dealt = [...Map.groupBy(examples, ({ label }) => label).values()].flatMap((members) =>
    random.shuffled(members),
  );
  for (const [i, example] of dealt.entries()) piles[i % count].push(example);
  return piles;
}

/** Keeps groups whole. The largest go first, each to the pile that has least of the classes it brings. */
export function groupedPiles<T extends Example>(groups: readonly T[][], count: number, random: Random): T[][] {
  const totals = Map.groupBy(groups.flat(), ({ label }) => label);
  const piles = Array.from({ length: count }, () => ({
    groups: [] as T[][],
    shares: new Map<number | null, number>(),
  }));
  // Sizes are jittered, or every repeat of a protocol would deal the same piles.
  const ordered = groups.map((group) => ({ group, size: group.length * (0.5 + random.uniform()) }));
  for (const { group } of ordered.sort((a, b) => b.size - a.size)) {
    const shares = [...Map.groupBy(group, ({ label }) => label)].map(
      ([label, members]) => [label, members.length / (totals.get(label) as T[]).length] as const,
    );
    const crowding = piles.map((pile) =>
      pile.groups.length === 0
        ? -1
        : shares.reduce((sum, [label, share]) => sum + share * (pile.shares.get(label) ?? 0), 0),
    );
    const pile = piles[crowding.indexOf(Math.min(...crowding))];
    pile.groups.push(group);
    for (const [label, share] of shares) pile.shares.set(label, (pile.shares.get(label) ?? 0) + share);
  }
  return piles.map((pile) => pile.groups.flat());
}

/** At most `size` examples in their own order: one of each class, then the classes in proportion. */
export function stratifiedSample<T extends Example>(examples: readonly T[], size: number, random: Random): T[] {
  const ranked = [...Map.groupBy(examples, ({ label }) => label).values()].flatMap((members) =>
    random.shuffled(members).map((example, i) => ({ example, rank: i === 0 ? 0 : (i + 0.5) / members.length })),
  );
  ranked.sort((a, b) => a.rank - b.rank);
  const kept = new Set(ranked.slice(0, size).map(({ example }) => example));
  return examples.filter((example) => kept.has(example));
}
