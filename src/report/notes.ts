import { unique } from '../base/lists.ts';
import { metricTitle } from '../learning/tasks/metrics.ts';
import { isTimingBaseline } from '../results/description.ts';
import { isBaseline } from './cells.ts';
import type { Column } from './columns.ts';
import { exposureNote } from './llm.ts';
import { laterNotes, paperOf, publishedNotes } from './published.ts';
import { disagreement } from './revisions.ts';
import type { CellReport, Report } from './schema.ts';
import { counted, decimal, percent, type Table } from './table.ts';

// The sentences under the tables of scores.

export const SPREAD_NOTE = 'A score is the mean ± the standard deviation over seeds.';

export function lacksRuns(cell: CellReport): boolean {
  return cell.runs < cell.runs_planned || !cell.every_fold;
}

function sentences(lines: readonly unknown[]): string[] {
  return lines.filter((line): line is string => typeof line === 'string' && line !== '');
}

/** Each distinct fact with the cells that it holds for, as `fact for a, b; other for c`. */
function byFact(
  cells: readonly CellReport[],
  factOf: (cell: CellReport) => string | false,
  nameOf = ({ name }: CellReport): string => name,
): string {
  const groups = [...Map.groupBy(cells, factOf)].filter(([fact]) => fact);
  return groups.map(([fact, some]) => `${fact} for ${unique(some.map(nameOf)).join(', ')}`).join('; ');
}

function overlapFact({ overlap }: CellReport): string | false {
  if (!overlap) return false;
  return `${percent(overlap.share)} seen in training${overlap.without ? `, leaving ${counted(overlap.without.examples, 'example')},` : ''}`;
}

/** What the signs beside these cells' scores mean, and what else a reader must know of them. */
export function signNotes(cells: readonly CellReport[], floor = ''): string[] {
  const collapsed = byFact(
    cells,
    ({ collapsed_runs: count, runs }) => !!count && `${count} of ${counted(runs, 'run')}`,
  );
  const isOverview = unique(cells.map(({ benchmark }) => benchmark)).length > 1;
  const nameOf = ({ name, benchmark }: CellReport): string => (isOverview ? `${name} on ${benchmark}` : name);
  const overlaps = byFact(cells, overlapFact, isOverview ? ({ benchmark }) => benchmark : nameOf);
  const silence = byFact(
    cells,
    ({ silent_clips: heard }) => !!heard?.silent && `${heard.silent} of ${heard.clips}`,
    nameOf,
  );
  const invalid = byFact(cells, ({ invalid_answers: count }) => !!count && String(count), nameOf);
  return sentences([
    cells.some(({ scores }) => scores && !scores.beats_floor) &&
      `† The score is no better than that of always giving the same answer${floor}.`,
    cells.some(lacksRuns) && '‡ Some of the planned runs are missing.',
    collapsed && `¶ Collapsed runs gave the same answer to every example: ${collapsed}.`,
    cells.some(({ dataset }) => dataset === 'demo') &&
      'The demo is synthetic, and the cue in its audio was planted. Its scores say nothing about real speech.',
    cells.some(isTimingBaseline) &&
      'The timing baseline reads only how long each utterance and the pauses around it last.',
    overlaps && `§ Some scored examples, or one utterance of their pair, are also in the training data: ${overlaps}.`,
    exposureNote(cells),
    silence && `Silent clips: ${silence}.`,
    invalid && `Blank or unknown answers, counted as wrong: ${invalid}.`,
    cells.some((cell) => cell.text_features === 'scratch') &&
      '"From scratch" means that the word vectors are learned from the training data alone.',
  ]);
}

/** For the table of one benchmark. */
export function benchmarkNotes(
  { data, rows }: Column,
  cells: readonly CellReport[],
  split: Report['split'],
): Pick<Table, 'notes' | 'advice'> {
  const scored = cells.filter((cell) => cell.scores);
  const scores = (scored.find((cell) => cell.every_fold) ?? scored[0])?.scores;
  if (!scores) {
    const advice = split === 'test' ? ['Try --split validation.'] : [];
    return { notes: [`The ${split} split has no labelled predictions.`], advice };
  }
  const combined = data.pooled ? 'whose predictions are scored together' : 'whose scores are averaged';
  const folds = data.folds.length > 1 ? ` in ${data.folds.length} folds, ${combined}` : '';
  const seeded = cells.some(({ seeds }) => seeds.length > 1);
  const { interval } = scores;
  const counts = unique(scored.map((cell) => cell.scores?.classes_averaged));
  const share = (count?: number): string => `${count} of ${data.classes.length}`;
  const averaged =
    counts.length > 1 ? byFact(scored, (cell) => share(cell.scores?.classes_averaged)) : share(counts[0]);
  const plain =
    split === 'test' ? cells.filter((cell) => cell.every_fold && !cell.changes.length && !isBaseline(cell)) : [];
  const papers = publishedNotes(data).filter(({ year }) =>
    cells.some(
      (cell) => cell.published.some(({ paper }) => paper === year) || (plain.includes(cell) && !paperOf(cell)),
    ),
  );
  const known = cells.find(
    (cell) => cell.input !== 'text' && cell.every_fold && !cell.train_size && typeof cell.known_speakers === 'number',
  )?.known_speakers;
  const partial = cells.filter((cell) => !cell.every_fold).map(({ name }) => name);
  const hasOtherRecipes = cells.some((cell) => cell.published.length && !paperOf(cell));
  const notes = sentences([
    `The scores are on ${counted(scores.examples, data.tagging ? 'word' : 'example')}${folds}.${seeded ? ` ${SPREAD_NOTE}` : ''}`,
    data.tagging &&
      'Exact span F1 counts a span as found when its ends and type are right. Overlap counts it when a predicted span of its type shares more than half the words of each.',
    interval &&
      `The interval is for ${metricTitle(data.metric)}. It comes from leaving out each of ${counted(interval.units, interval.unit)} in turn (a jackknife)${seeded ? ', and from the variance over seeds' : ''}.`,
    interval &&
      cells.some((cell) => cell.seeds.length === 1 && !isBaseline(cell)) &&
      'Where a row has only one seed, its interval does not show how much other seeds would differ.',
    ...signNotes(cells, ` (${decimal(scores.floor)})`),
    rows.some((row) => rows.some((other) => disagreement(row.revision, other.revision))) &&
      'The corpus was edited between runs. Rows marked "earlier data" saw other text or audio than the latest rows, and are not compared with them.',
    partial.length > 0 &&
      `These rows are scored on only some folds, so not comparable with the rest: ${partial.join(', ')}.`,
    cells.some((cell) => cell.every_fold && lacksRuns(cell)) && 'A seed is left out until all its folds are finished.',
    counts.some((count) => count !== data.classes.length) &&
      `Macro F1 averages over the classes that occur in the labels or predictions, which here are as few as ${averaged}.`,
    data.pooled &&
      "A score per fold is the mean of the folds' own scores, each over the classes that occur in that fold.",
    typeof known === 'number' &&
      `${percent(known)} of the ${split} examples are by speakers who are also in the training data.`,
    ...papers.map(({ text }) => text),
    ...(plain.length ? laterNotes(data) : []),
    hasOtherRecipes && "The published scores were obtained with the papers' own settings.",
  ]);
  return { notes, advice: hasOtherRecipes ? ['To run those settings, use --suite paper-2022 or paper-2024.'] : [] };
}
