/** Weights smaller than this share of their row's largest are left out. */
const NEGLIGIBLE = 1e-9;

/** A matrix, kept as the runs of consecutive columns that have weight. */
export class Filterbank {
  /** Triples of row, first column and the column past the last. */
  readonly #runs: Int32Array;
  readonly #weights: Float64Array;

  constructor(rows: readonly (readonly number[])[]) {
    const runs: number[] = [];
    const weights: number[] = [];
    for (const [row, values] of rows.entries()) {
      const least = NEGLIGIBLE * Math.max(...values.map(Math.abs));
      for (let column = 0; column < values.length; column++) {
        const first = column;
        while (column < values.length && Math.abs(values[column]) > least) weights.push(values[column++]);
        if (column > first) runs.push(row, first, column);
      }
    }
    this.#runs = Int32Array.from(runs);
    this.#weights = Float64Array.from(weights);
  }

  /** Adds the matrix times `input` to `output`, from `offset` on. */
  apply(input: Float32Array, output: Float32Array, offset: number): void {
    const runs = this.#runs;
    const weights = this.#weights;
    let at = 0;
    for (let run = 0; run < runs.length; run += 3) {
      const end = runs[run + 2];
      let column = runs[run + 1];
      // Two sums, so that an addition need not wait for the one before.
      let even = 0;
      let odd = 0;
      for (; column + 1 < end; column += 2, at += 2) {
        even += weights[at] * input[column];
        odd += weights[at + 1] * input[column + 1];
      }
      if (column < end) even += weights[at++] * input[column];
      output[offset + runs[run]] += even + odd;
    }
  }
}

/** In place: 10·log10, floored at 1e-10 and at 80 dB below the largest value. */
export function toDecibels(values: Float32Array): void {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  const floor = Math.max(1e-10, largest * 1e-8);
  for (let i = 0; i < values.length; i++) values[i] = 10 * Math.LOG10E * Math.log(Math.max(values[i], floor));
}
