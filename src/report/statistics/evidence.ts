import { total } from '../../base/lists.ts';
import type { Metric } from '../../corpora/types.ts';
import { answering, measure } from '../../learning/tasks/metrics.ts';
import { type Confusion, Tally } from '../../learning/tasks/tally.ts';

/** Answers that are scored together (a fold, or pooled folds), by the debate or example that they belong to. */
export type ScoredTogether = readonly (readonly [unit: string, confusion: Confusion])[];

/** A score is the mean over seeds of the mean over that seed's parts. */
export interface Evidence {
  readonly classes: readonly string[];
  readonly seeds: readonly (readonly ScoredTogether[])[];
}

export function mean(values: readonly number[]): number {
  return total(values) / values.length;
}

export function sumOfSquares(values: readonly number[]): number {
  const centre = mean(values);
  return total(values.map((value) => (value - centre) ** 2));
}

export function tallyOf(classes: readonly string[], part: ScoredTogether): Tally {
  const tally = new Tally(classes);
  for (const [, confusion] of part) tally.addAll(confusion);
  return tally;
}

export function seedScores(metric: Metric, { classes, seeds }: Evidence): number[] {
  return seeds.map((parts) => mean(parts.map((part) => measure(metric, tallyOf(classes, part)))));
}

/** The mean and the population deviation over seeds, as in the papers. */
export function overSeeds(metric: Metric, evidence: Evidence): { mean: number; std: number } {
  return spreadOf(seedScores(metric, evidence));
}

export function spreadOf(scores: readonly number[]): { mean: number; std: number } {
  return { mean: mean(scores), std: Math.sqrt(sumOfSquares(scores) / scores.length) };
}

/** The best score of a constant answer, combined over the folds as any other score is. */
export function floorOf(metric: Metric, { classes, seeds }: Evidence): number {
  const truths = seeds.map((parts) =>
    parts.map((part) => tallyOf(classes, part).labelled.map((count, label) => [label, label, count] as const)),
  );
  const constant = (answer: number): Evidence => ({
    classes,
    seeds: truths.map((parts) => parts.map((truth) => [['', answering(answer, truth)]])),
  });
  return Math.max(...classes.map((_, answer) => overSeeds(metric, constant(answer)).mean));
}

/** One seed's score without each of its units in turn. A part that this empties drops out of the mean. */
export function scoresWithout(
  metric: Metric,
  classes: readonly string[],
  parts: readonly ScoredTogether[],
): Map<string, number> {
  const changes = new Map<string, { sum: number; emptied: number }>();
  let whole = 0;
  for (const part of parts) {
    const tally = tallyOf(classes, part);
    const before = measure(metric, tally);
    whole += before;
    for (const [unit, entries] of Map.groupBy(part, ([name]) => name)) {
      const confusion = entries.flatMap(([, some]) => some);
      const { sum, emptied } = changes.get(unit) ?? { sum: 0, emptied: 0 };
      tally.addAll(confusion, -1);
      changes.set(unit, { sum: sum + measure(metric, tally) - before, emptied: emptied + Number(tally.size === 0) });
      tally.addAll(confusion);
    }
  }
  return new Map(Array.from(changes, ([unit, { sum, emptied }]) => [unit, (whole + sum) / (parts.length - emptied)]));
}
