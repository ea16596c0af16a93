import { pieces, range } from '../base/lists.ts';
import { Random } from '../base/random.ts';
import type { TrainingSettings } from './settings.ts';

/** Examples are sorted by length within pools of this many batches, so that batches still differ between epochs. */
const BATCHES_PER_POOL = 50;
/** Bounds the memory of a prediction, which with attention grows with the square of the longest sequence. */
const PADDED_ROWS_PER_PREDICTION = 2048;

/** One epoch's batches, as indices into `lengths`. */
export function trainingBatches(
  lengths: readonly number[],
  { batch_size: size, bucketing }: Pick<TrainingSettings, 'batch_size' | 'bucketing'>,
  seed: number,
  epoch: number,
): number[][] {
  const random = new Random(seed, 'batches', epoch);
  const order = random.shuffled(range(lengths.length));
  if (!bucketing) return pieces(order, size);
  const pools = pieces(order, size * BATCHES_PER_POOL).map((pool) => pool.sort((a, b) => lengths[a] - lengths[b]));
  return random.shuffled(pools.flatMap((pool) => pieces(pool, size)));
}

export function predictionBatches(lengths: readonly number[]): number[][] {
  const batches: number[][] = [];
  for (const index of range(lengths.length).sort((a, b) => lengths[a] - lengths[b])) {
    const last = batches.at(-1);
    if (last && (last.length + 1) * lengths[index] <= PADDED_ROWS_PER_PREDICTION) last.push(index);
    else batches.push([index]);
  }
  return batches;
}
