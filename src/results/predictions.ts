import type { Example } from '../corpora/types.ts';
import type { Prediction } from '../evaluation/prediction.ts';
import { formatCsv } from '../store/csv.ts';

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
  return formatCsv([['id', 'label', 'prediction', ...classes.map(scoreColumn)], ...rows]);
}
