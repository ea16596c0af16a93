import { createHash } from 'node:crypto';

/** A seeded generator (sfc32). Each distinct key, such as (seed, 'shuffle', epoch), gives an unrelated stream. */
export class Random {
  readonly #state: Int32Array;

  constructor(...key: (string | number)[]) {
    const digest = createHash('sha256').update(JSON.stringify(key)).digest();
    this.#state = Int32Array.from([0, 4, 8, 12], (offset) => digest.readInt32LE(offset));
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    const s = this.#state;
    const result = (s[0] + s[1] + s[3]++) | 0;
    s[0] = s[1] ^ (s[1] >>> 9);
    s[1] = s[2] + (s[2] << 3);
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + result;
    return (result >>> 0) / 2 ** 32;
  }

  /** Uniform over 0 .. bound - 1. */
  integer(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.integer(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
