import { total } from '../base/lists.ts';
import type { Metric } from '../corpora/types.ts';
import { ACCURACY, f1, MACRO_F1, measure, precision, recall } from '../learning/tasks/metrics.ts';
import type { Tally } from '../learning/tasks/tally.ts';
import type { CellRuns } from './cells.ts';
import type { CellReport, ClassScores, GroupScores } from './schema.ts';
import { mean, spreadOf, tallyOf } from './statistics/evidence.ts';

// A fold may hold few examples of a class, speaker or debate, so each seed's folds are scored together.

export const BREAKDOWNS = ['class', 'speaker', 'debate'] as const;

export type Breakdown = (typeof BREAKDOWNS)[number];

function bySeed({ answers }: CellRuns, part: 'speakers' | 'debates'): CellRuns['answers'][0]['outcome']['debates'][] {
  return Array.from(Map.groupBy(answers, ({ seed }) => seed).values(), (runs) =>
    runs.flatMap(({ outcome }) => outcome[part]),
  );
}

function classScores(cell: CellRuns): ClassScores[] {
  const { classes } = cell.description;
  const tallies = bySeed(cell, 'debates')
    .map((part) => tallyOf(classes, part))
    .filter(({ size }) => size);
  if (!tallies.length) return [];
  return classes.map((name, label) => {
    const of = (metric: typeof f1): ClassScores['f1'] => spreadOf(tallies.map((tally) => metric(tally, label)));
    const examples = mean(tallies.map(({ labelled }) => labelled[label]));
    return { name, precision: of(precision), recall: of(recall), f1: of(f1), examples };
  });
}

/** The largest first. */
function groupScores(cell: CellRuns, part: 'speakers' | 'debates'): GroupScores[] {
  const { classes, metric } = cell.description;
  const tallies = bySeed(cell, part).flatMap((named) =>
    Array.from(
      Map.groupBy(named, ([name]) => name),
      ([name, some]): [string, Tally] => [name, tallyOf(classes, some)],
    ),
  );
  const scores = Array.from(
    Map.groupBy(tallies, ([name]) => name),
    ([name, seeds]) => {
      const of = (each: Metric): GroupScores['headline'] => spreadOf(seeds.map(([, tally]) => measure(each, tally)));
      const examples = total(seeds.map(([, { size }]) => size)) / seeds.length;
      return { name, headline: of(metric), macro_f1: of(MACRO_F1), accuracy: of(ACCURACY), examples };
    },
  );
  return scores.filter(({ name }) => name).sort((a, b) => b.examples - a.examples || (a.name < b.name ? -1 : 1));
}

export function breakdownsOf(cell: CellRuns): Pick<CellReport, `by_${Breakdown}`> {
  return {
    by_class: classScores(cell),
    by_speaker: groupScores(cell, 'speakers'),
    by_debate: groupScores(cell, 'debates'),
  };
}
