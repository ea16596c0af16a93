import { addSpanCounts, spanF1 } from '../learning/tasks/span-metrics.ts';
import type { CellRuns } from './cells.ts';
import type { Scores } from './schema.ts';
import { mean, spreadOf } from './statistics/evidence.ts';

/** Combined over folds and seeds as the headline is. A row that was worked out from class counts has none. */
export function spanScores({ answers, description: { folds, pooled } }: CellRuns): Pick<Scores, 'span_f1'> {
  const counted = answers.flatMap(({ outcome: { spans, debates }, ...run }) =>
    spans && debates.length ? { ...run, spans } : [],
  );
  if (!counted.length) return {};
  const repeats = new Map(folds.map(({ name, repeat }) => [name, repeat]));
  const seeds = Array.from(Map.groupBy(counted, ({ seed }) => seed).values(), (runs) => {
    const together = Map.groupBy(runs, ({ fold }) => (pooled ? repeats.get(fold) : fold));
    return Array.from(together.values(), (some) => addSpanCounts(some.map(({ spans }) => spans)));
  });
  const scoreOf = (match: 'exact' | 'overlap'): Scores['headline'] =>
    spreadOf(seeds.map((parts) => mean(parts.map((counts) => spanF1(counts, match)))));
  return { span_f1: { exact: scoreOf('exact'), overlap: scoreOf('overlap') } };
}
