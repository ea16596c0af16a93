import { pieces, range } from '#mamkit/base/lists.js';
import { Random } from '#mamkit/base/random.js';
import { type Corpus, UPDATE, WITH_FEATURES } from './job.ts';

const READS_WORDS = ['bilstm', 'frozen-bert', 'fine-tuned-bert'];

/**
 * Training sentences for a few updates that stand for an epoch: groups of similar length at evenly spaced quantiles,
 * shuffled. Batching by length then finds as little padding as it would in the whole corpus, and plain batching as much.
 */
export function sample({ train }: Corpus, network: string, updates: number): number[] {
  const readsWords = READS_WORDS.includes(network);
  const length = (i: number): number => train[i].tokens + (readsWords || network === 'bert-head' ? 0 : train[i].frames);
  const pool = range(readsWords ? train.length - (train.length % UPDATE) : WITH_FEATURES);
  const groups = pieces(
    pool.sort((a, b) => length(a) - length(b)),
    UPDATE,
  );
  const count = Math.min(updates, groups.length);
  return new Random('sample').shuffled(
    range(count).flatMap((i) => groups[Math.floor(((i + 0.5) * groups.length) / count)]),
  );
}
