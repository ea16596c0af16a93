import { Failure } from '../../base/errors.ts';
import { hashJson } from '../../base/hash.ts';
import type { Utterance } from '../../corpora/types.ts';
import type { Compute } from '../../engine/runtime/device.ts';
import type { Resource } from '../source.ts';
import { complete } from './cached.ts';
import { type Shortfall, shortfallsOf } from './extractor.ts';

/** What one cell of a table reads. */
interface Demand {
  readonly resources: readonly Resource[];
  readonly utterances: readonly Utterance[];
}

/** An utterance is encoded once, for just the layers that lack it. One layer alone is left to its own `prepare`. */
async function fillPass(shortfalls: readonly Shortfall[], compute: Compute): Promise<void> {
  const [{ extractor, layer: first }] = shortfalls;
  const { content } = extractor;
  const extractors = new Map(shortfalls.map((one) => [one.layer.number, one.extractor]));
  const wants = shortfalls.flatMap(({ layer, utterances }) =>
    content.present(utterances).map((utterance) => ({ utterance, number: layer.number })),
  );
  const byUtterance = Array.from(
    Map.groupBy(wants, ({ utterance }) => content.signature(utterance)).values(),
    (own) => ({
      utterance: own[0].utterance,
      numbers: [...new Set(own.map(({ number }) => number))].sort((a, b) => a - b),
    }),
  );
  for (const group of Map.groupBy(byUtterance, ({ numbers }) => numbers.join()).values()) {
    const [{ numbers }] = group;
    if (numbers.length < 2) continue;
    const parts = numbers.flatMap((number) => extractors.get(number) ?? []);
    await complete(
      parts,
      first.sideBySide(numbers),
      group.map(({ utterance }) => utterance),
      compute,
    );
  }
}

/** Each cell prepares its own resources afterwards, meets the same failure, and is the one to report it. */
function leaveToCell(error: unknown): never[] {
  if (error instanceof Failure) return [];
  throw error;
}

/** Where several uncached layers of one encoder are wanted, fills all their entries from one pass. */
export async function prepareTogether(demands: readonly Demand[], compute: Compute): Promise<void> {
  const wanted = demands.flatMap(({ resources, utterances }) =>
    resources.map((resource) => ({ resource, utterances })),
  );
  if (wanted.length < 2) return;
  const shortfalls: Shortfall[] = [];
  for (const { resource, utterances } of wanted)
    shortfalls.push(...(await shortfallsOf(resource, utterances).catch(leaveToCell)));
  for (const group of Map.groupBy(shortfalls, ({ layer }) => hashJson(layer.pass)).values())
    await fillPass(group, compute).catch(leaveToCell);
}
