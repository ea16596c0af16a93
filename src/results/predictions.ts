import { stringify } from 'csv-stringify/sync';
import type { Example } from '../corpora/types.ts';
import type { Prediction } from '../evaluation/prediction.ts';

/** Seven digits hold a float32. */
export function rounded(score: number): number {
  return Number(score.toPrecision(7));
}

export function scoreColumn(className: string): string {
  return `score_${className}`;
}

/** `id, label, prediction` with class names, then a score per class. */
export function predictionsCsv(
  classes: readonly string[],
  examples: readonly Example[],
  predictions: readonly Prediction[],
): string {
  const rows = examples.map(({ id, label }, i) => [
    id,
    label === null ? '' : classes[label],
    classes[predictions[i].label],
    ...classes.map((_, k) => (predictions[i].scores.length ? rounded(predictions[i].scores[k]) : '')),
  ]);
  return stringify([['id', 'label', 'prediction', ...classes.map(scoreColumn)], ...rows], { escape_formulas: true });
}
