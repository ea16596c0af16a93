import { hashJson } from '../base/hash.ts';
import { argmax, unique } from '../base/lists.ts';
import { answering } from '../learning/tasks/metrics.ts';
import type { CellDescription } from '../results/description.ts';
import { isTimingBaseline } from '../results/description.ts';
import { cellIdentity } from '../results/identity.ts';
import { SEVERAL_DEBATES } from '../results/outcome.ts';
import type { Outcome, Run, Split } from '../results/schema.ts';
import { trainSizeOf } from '../results/train-size.ts';
import type { Evidence, ScoredTogether } from './statistics/evidence.ts';

/** What one run answered on the reported split. */
export interface RunAnswers {
  readonly seed: number | null;
  readonly fold: string;
  readonly outcome: Pick<
    Outcome,
    'debates' | 'speakers' | 'examples' | 'errors' | 'known_speakers' | 'overlap' | 'spans'
  >;
}

export interface CellRuns {
  readonly description: CellDescription;
  /** By seed, then fold. Empty for a majority row that was worked out from other runs' class counts. */
  readonly runs: readonly Run[];
  readonly planned: number;
  /** Those of the seeds that have every fold. Where no seed has, all there are. */
  readonly answers: readonly RunAnswers[];
  readonly hasEveryFold: boolean;
}

export function isBaseline(cell: Parameters<typeof isTimingBaseline>[0]): boolean {
  return cell.model === 'majority' || cell.model === 'random' || isTimingBaseline(cell);
}

/** Cells that share this stand in one column, and can be compared example by example. */
export function benchmarkKey(description: CellDescription): string {
  const { dataset, task, protocol, classes, metric, pooled, examples, marks } = description;
  return hashJson([dataset, task, protocol, classes, metric, pooled, examples, marks]).slice(0, 12);
}

function cellOf(unordered: readonly Run[], split: Split): CellRuns {
  const description = unordered[0].description.cell;
  const position = new Map(description.folds.map(({ name }, i) => [name, i]));
  const runs = unordered.toSorted(
    ({ description: a }, { description: b }) =>
      Number(a.seed) - Number(b.seed) || Number(position.get(a.fold)) - Number(position.get(b.fold)),
  );
  const bySeed = Map.groupBy(runs, (run) => run.description.seed);
  const whole = [...bySeed.values()].filter((some) => some.length === position.size).flat();
  const seeds = unique([...bySeed.keys(), ...runs.flatMap((run) => run.planned_seeds)]);
  const answers = (whole.length ? whole : runs).map((run) => {
    const { seed, fold } = run.description;
    return { seed, fold, outcome: run[split] };
  });
  return { description, runs, planned: seeds.length * position.size, answers, hasEveryFold: whole.length > 0 };
}

/** What `majority` would have answered, from the class counts that every run records. */
function impliedMajority(cells: readonly CellRuns[], split: Split): CellRuns {
  // The last of a fold wins, and an outside system may have skipped the validation examples.
  const knowsOverlap = (run: Run): number => Number(Boolean(run[split].overlap) && !run.description.cell.origin);
  const isWhole = (run: Run): number => Number(!trainSizeOf(run.description.cell));
  const runs = cells
    .flatMap((cell) => cell.runs)
    .sort((a, b) => a[split].size - b[split].size || isWhole(a) - isWhole(b) || knowsOverlap(a) - knowsOverlap(b));
  const byFold = new Map(runs.map((run) => [run.description.fold, run]));
  const answers = cells[0].description.folds.flatMap(({ name: fold }): RunAnswers[] => {
    const run = byFold.get(fold);
    if (!run) return [];
    const answer = argmax(run.train_counts);
    const answered = (named: Outcome['debates']): Outcome['debates'] =>
      named.map(([name, confusion]) => [name, answering(answer, confusion)]);
    const examples: Outcome['examples'] = run[split].examples.map(([id, label]) => [id, label, answer]);
    const [debates, speakers] = [answered(run[split].debates), answered(run[split].speakers)];
    const overlap = run[split].overlap && answering(answer, run[split].overlap);
    return [{ seed: null, fold, outcome: { debates, speakers, examples, overlap, errors: [] } }];
  });
  const own = { recipe: 'majority', model: 'majority', settings: {}, changes: [], ablation: null, inputs: null };
  const description: CellDescription = {
    ...cells[0].description,
    ...own,
    origin: undefined,
    input: 'text',
    versions: {},
  };
  return { description, runs: [], planned: 0, answers, hasEveryFold: byFold.size === description.folds.length };
}

/** Runs are averaged only when their cells' descriptions are equal. Every benchmark with training data gets a majority row. */
export function groupCells(runs: readonly Run[], split: Split): CellRuns[] {
  const groups = Map.groupBy(runs, (run) => cellIdentity(run.description.cell));
  const cells = Array.from(groups.values(), (some) => {
    const distinct = new Map(some.map((run) => [`${run.description.seed} ${run.description.fold}`, run]));
    return cellOf([...distinct.values()], split);
  });
  const lacking = [...Map.groupBy(cells, ({ description }) => benchmarkKey(description)).values()].filter(
    (some) =>
      !some.some(
        ({ description }) => description.model === 'majority' && !description.changes.length && !description.origin,
      ),
  );
  const trained = lacking.filter((some) => some.some((cell) => cell.runs[0].train_counts.some(Boolean)));
  return [...cells, ...trained.map((some) => impliedMajority(some, split))];
}

/** Neighbouring words are far from independent, so a word is never the unit. */
export function unitOf({ answers, description }: CellRuns): 'debate' | 'example' {
  if (description.tagging) return 'debate';
  const debates = new Set(answers.flatMap(({ outcome }) => outcome.debates.map(([name]) => name)));
  return debates.size >= SEVERAL_DEBATES ? 'debate' : 'example';
}

function byUnit(cell: CellRuns): (run: RunAnswers) => ScoredTogether {
  if (unitOf(cell) === 'debate') return ({ outcome }) => outcome.debates;
  return ({ outcome }) => outcome.examples.map(([id, label, answer]) => [id, [[label, answer, 1]]]);
}

/** `null` when no example has a label. `pooled` joins the folds of each repetition before scoring. */
export function evidenceOf(cell: CellRuns, pooled = cell.description.pooled, partOf = byUnit(cell)): Evidence | null {
  const { classes, folds } = cell.description;
  const repeats = new Map(folds.map(({ name, repeat }) => [name, repeat]));
  const labelled = cell.answers.map((run) => ({ ...run, part: partOf(run) })).filter(({ part }) => part.length);
  const seeds = Array.from(Map.groupBy(labelled, ({ seed }) => seed).values(), (ofSeed) => {
    const together = Map.groupBy(ofSeed, ({ fold }) => (pooled ? repeats.get(fold) : fold));
    return Array.from(together.values(), (some) => some.flatMap(({ part }) => part));
  });
  return seeds.length ? { classes, seeds } : null;
}
