// How a stack joins its members' answers: softmax(Σ weight × log p + offset), a logarithmic opinion pool.
import { argmax, range, total } from '../../base/lists.ts';
import type { Metric } from '../../corpora/types.ts';
import { minimise, type SmoothFunction } from '../../engine/solvers/lbfgs.ts';
import { softmax } from '../../engine/solvers/logistic.ts';
import { measure } from './metrics.ts';
import type { Prediction } from './prediction.ts';
import { Tally } from './tally.ts';
import { FEWEST_OF_A_CLASS } from './threshold.ts';

/** No member can veto a class. */
const LEAST_SCORE = 1e-6;
/** Pulls the weights towards equal shares, about as hard as two examples would. */
const PENALTY = 2;
const TOLERANCE = 1e-6;
/** The metric is measured on answers that are softened by this, so that no single example decides an offset. */
const TEMPERATURE = 0.25;
const OFFSET_STEPS = [1, 0.5, 0.25, 0.125];
const LEAST_GAIN = 1e-4;

export type Pooling = { readonly weights: readonly number[]; readonly offsets: readonly number[] };

/** For each member, its log-probability of each class. */
export type Opinions = readonly (readonly number[])[];

export interface Judged {
  readonly label: number;
  readonly opinions: Opinions;
}

/** An answer without scores is a vote for its class, and one that names no class favours none. */
export function opinionOf({ label, scores }: Prediction, classCount: number): number[] {
  return range(classCount).map((c) => Math.log(Math.max(scores[c] ?? Number(label === c), LEAST_SCORE)));
}

function logitsOf(opinions: Opinions, { weights, offsets }: Pooling): number[] {
  return offsets.map((offset, c) => weights.reduce((sum, w, m) => (w ? sum + w * opinions[m][c] : sum), offset));
}

/** The opinions of members without weight are not read. */
export function pooled(opinions: Opinions, pooling: Pooling): Prediction {
  const scores = softmax(logitsOf(opinions, pooling));
  return { label: argmax(scores), scores };
}

/** The weights of the `heard` members and the offsets of the `common` classes, by their class-balanced likelihood. */
async function likeliest(
  rows: readonly Judged[],
  counts: readonly number[],
  common: readonly number[],
  heard: readonly number[],
): Promise<Pooling> {
  const poolingAt = (x: Float64Array): Pooling => ({
    weights: rows[0].opinions.map((_, m) => (heard.includes(m) ? 1 / heard.length + x[heard.indexOf(m)] : 0)),
    offsets: counts.map((_, c) => (common.includes(c) ? x[heard.length + common.indexOf(c)] : 0)),
  });
  const objective: SmoothFunction = async (x) => {
    const [pooling, gradient] = [poolingAt(x), x.map((value) => (PENALTY * value) / rows.length)];
    let value = total(x.map((each, i) => each * gradient[i])) / 2;
    for (const { label, opinions } of rows) {
      const share = 1 / (counts.length * Math.max(counts[label], FEWEST_OF_A_CLASS));
      const scores = softmax(logitsOf(opinions, pooling));
      const errors = scores.map((score, c) => share * (score - Number(c === label)));
      value -= share * Math.log(scores[label]);
      for (const [i, m] of heard.entries()) gradient[i] += errors.reduce((sum, e, c) => sum + e * opinions[m][c], 0);
      for (const [i, c] of common.entries()) gradient[heard.length + i] += errors[c];
    }
    return { value, gradient };
  };
  const found = poolingAt(await minimise(objective, heard.length + common.length, TOLERANCE));
  const helpful = heard.filter((m) => found.weights[m] > 0);
  if (helpful.length === heard.length) return found;
  return helpful.length
    ? likeliest(rows, counts, common, helpful)
    : poolingAt(new Float64Array(heard.length + common.length));
}

/** Moves the offset of each `common` class for as long as the softened metric rises. */
function shifted(
  rows: readonly Judged[],
  start: Pooling,
  common: readonly number[],
  scoreOf: (fill: (tally: Tally) => void) => number,
): Pooling {
  const odds = rows.map(({ opinions }) => softmax(logitsOf(opinions, start).map((logit) => logit / TEMPERATURE)));
  const scoreAt = (shifts: readonly number[]): number =>
    scoreOf((tally) => {
      const factors = shifts.map((shift) => Math.exp(shift / TEMPERATURE));
      for (const [i, own] of odds.entries()) {
        const sum = own.reduce((all, one, c) => all + one * factors[c], 0);
        for (let c = 0; c < own.length; c++) tally.add(rows[i].label, c, (own[c] * factors[c]) / sum);
      }
    });
  let shifts = start.offsets.map(() => 0);
  let score = scoreAt(shifts);
  for (const step of OFFSET_STEPS) {
    for (let before = -1; score > before;) {
      before = score;
      for (const [c, move] of common.flatMap((each) => [step, -step].map((signed) => [each, signed]))) {
        const tried = shifts.with(c, shifts[c] + move);
        const found = scoreAt(tried);
        if (found > score + LEAST_GAIN) [shifts, score] = [tried, found];
      }
    }
  }
  return { ...start, offsets: start.offsets.map((offset, c) => offset + shifts[c]) };
}

/**
 * The pooling that suits answers on examples that the members have not met. A member that only misleads gets no
 * weight. With too few examples to choose by, the members count equally.
 */
export async function choosePooling(
  metric: Metric,
  classes: readonly string[],
  members: number,
  rows: readonly Judged[],
): Promise<Pooling> {
  const counts = classes.map((_, c) => rows.filter(({ label }) => label === c).length);
  const common = range(classes.length).filter((c) => counts[c] >= FEWEST_OF_A_CLASS);
  if (common.length < 2) return { weights: range(members).map(() => 1 / members), offsets: classes.map(() => 0) };
  return shifted(rows, await likeliest(rows, counts, common, range(members)), common, (fill) => {
    const tally = new Tally(classes);
    fill(tally);
    return measure(metric, tally);
  });
}
