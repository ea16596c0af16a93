import { pieces, range } from '../../base/lists.ts';
import { Random } from '../../base/random.ts';
import type { Example, Place } from '../../corpora/types.ts';
import type { TrainingSettings } from './settings.ts';

/** Examples are sorted by length within pools. An epoch has many, since length is often a cue for the label. */
const MOST_BATCHES_PER_POOL = 50;
const FEWEST_POOLS = 10;
const STRETCHES_PER_BATCH = 2;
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
  const perPool = Math.min(MOST_BATCHES_PER_POOL, Math.floor(order.length / size / FEWEST_POOLS));
  if (!bucketing || perPool < 2) return pieces(order, size);
  // The examples of a short batch weigh more, so they must be a random sample, not the longest of a pool.
  const short = order.splice(0, order.length % size);
  const sorted = pieces(order, size * perPool).flatMap((pool) => pool.sort((a, b) => lengths[a] - lengths[b]));
  return random.shuffled([...pieces(sorted, size), ...pieces(short, size)]);
}

/** Indices of the examples in the order in which they were spoken. */
export function spokenOrder(examples: readonly Example[]): number[] {
  const placeOf = (i: number): Place | null => examples[i].utterances[0].place;
  return [...Map.groupBy(examples.keys(), (i) => placeOf(i)?.document).values()].flatMap((indices) =>
    indices.sort((a, b) => (placeOf(a)?.position ?? 0) - (placeOf(b)?.position ?? 0)),
  );
}

/** For examples with context. A batch is a few stretches of `spoken`, within which neighbours are encoded once. */
export function stretchBatches(spoken: readonly number[], size: number, seed: number, epoch: number): number[][] {
  const random = new Random(seed, 'batches', epoch);
  const start = random.integer(spoken.length);
  const order = [...spoken.slice(start), ...spoken.slice(0, start)];
  const length = Math.ceil(size / STRETCHES_PER_BATCH);
  const rest = order.splice(0, order.length % length);
  return pieces([...random.shuffled(pieces(order, length)).flat(), ...rest], size);
}

export interface PredictionOrder {
  /** By default, from the shortest example to the longest. */
  readonly order?: readonly number[];
  /** Whether only examples of one length may share a batch. */
  readonly equalOnly?: boolean;
}

export function predictionBatches(lengths: readonly number[], { order, equalOnly }: PredictionOrder = {}): number[][] {
  const batches: number[][] = [];
  let longest = 0;
  for (const index of order ?? range(lengths.length).sort((a, b) => lengths[a] - lengths[b])) {
    const [last, length] = [batches.at(-1), lengths[index]];
    const isAlike = !equalOnly || length === longest;
    const fits = last && isAlike && (last.length + 1) * Math.max(longest, length) <= PADDED_ROWS_PER_PREDICTION;
    if (fits) last.push(index);
    else batches.push([index]);
    longest = fits ? Math.max(longest, length) : length;
  }
  return batches;
}
