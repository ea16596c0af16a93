import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { hashFile } from '../base/hash.ts';
import { total, unique } from '../base/lists.ts';
import { note } from '../base/log.ts';
import type { Values } from '../base/settings.ts';
import { type Modality, modalitiesOf } from '../corpora/types.ts';
import { chooseFeature, joinedNames, kindsNamed, partsOf } from '../features/kinds/registry.ts';
import { readSafetensors } from '../io/formats/safetensors.ts';
import { predictorFolder } from '../results/folder.ts';
import type { Run } from '../results/schema.ts';
import type { Row } from './columns.ts';
import type { Strongest } from './schema.ts';
import type { Summary } from './summary.ts';

// Reads the weights that `vectorLearner` stores for `linear`: for each kind of feature, a block of columns for each
// utterance and then for each neighbour; then the changes of speaker and the bias.

const FILE = 'predictor.safetensors';

interface State {
  readonly seen: readonly number[];
  readonly slots: number;
  readonly vectorizers: readonly { readonly terms?: readonly string[]; readonly mean?: readonly number[] }[];
}

/** By class, kind of feature and name, each joined with a line break. */
type Weights = Map<string, number>;

/** An encoder's columns have no names, and its checkpoint need not be here. */
function columnNames(name: string, modality: Modality, settings: Values): readonly string[] {
  if (!kindsNamed(name).some(({ others, form }) => !others && form === 'frames')) return [];
  const own = { ...settings, [`${modality}_features`]: name };
  const [{ summary }] = partsOf(chooseFeature(modality, { forms: ['frames'], sequences: false }, own));
  const { source, statistics } = summary;
  const suffixes = statistics.length > 1 ? statistics.map((statistic) => ` ${statistic}`) : [''];
  return suffixes.flatMap((suffix) => (source.columns ?? []).map((column) => column + suffix));
}

async function weightsOf(run: Run): Promise<Weights> {
  const { cell, fold } = run.description;
  const path = join(predictorFolder(run.folder), FILE);
  if (run.predictor && (await hashFile(path)) !== run.predictor[FILE])
    throw new InputError(`${path} is damaged; train the run again with --force`);
  const { tensors, metadata } = readSafetensors(path);
  const { seen, slots, vectorizers }: State = JSON.parse(metadata.state);
  const settings: Values = { ...cell.settings, ...Object(cell.settings.folds)[fold] };
  const parts = modalitiesOf(cell.input).flatMap((modality) =>
    unique(joinedNames(String(settings[`${modality}_features`] ?? 'tfidf'))).map((name) => ({ name, modality })),
  );
  const weights: Weights = new Map();
  if (seen.length < 2 || parts.length !== vectorizers.length) return weights;
  const values = tensors.weights.data as Float64Array;
  // Two classes share one weight, which speaks for the second.
  const weightOf = (column: number, k: number): number =>
    seen.length === 2 ? values[column] * (k ? 1 : -1) : values[column * seen.length + k];
  const isJoint = 'with joint pairs' in cell.versions;
  let start = 0;
  for (const [i, { terms, mean = [] }] of vectorizers.entries()) {
    const { name: kind, modality } = parts[i];
    const width = (terms ?? mean).length;
    const names = terms ?? columnNames(kind, modality, settings);
    const sides =
      !run.pairs || (isJoint && cell.input === 'text') ? [''] : [', first of the pair', ', second of the pair'];
    for (const [slot, side] of names.length === width ? sides.entries() : [])
      for (const [k, label] of seen.entries())
        for (const [j, name] of names.entries())
          weights.set(`${label}\n${terms ? 'terms' : kind}${side}\n${name}`, weightOf(start + slot * width + j, k));
    start += slots * width;
  }
  return weights;
}

/** A name that a run does not know has the weight 0 in it. */
async function strongestOf({ runs, description }: Row, count: number): Promise<Strongest[]> {
  const sums: Weights = new Map();
  for (const run of runs)
    for (const [key, weight] of await weightsOf(run)) sums.set(key, (sums.get(key) ?? 0) + weight);
  const favouring = [...sums].filter(([, sum]) => sum > 0).map(([key, sum]) => ({ key: key.split('\n'), sum }));
  return Array.from(Map.groupBy(favouring, ({ key }) => `${key[0]} ${key[1]}`).values())
    .sort(([a], [b]) => Number(a.key[0]) - Number(b.key[0]))
    .flatMap((some) => some.sort((a, b) => b.sum - a.sum).slice(0, count))
    .map(({ key: [label, features, name], sum }) => ({
      class: description.classes[Number(label)],
      ...{ features, name, weight: sum / runs.length },
    }));
}

function hasWeights({ runs }: Row): boolean {
  return runs.every(({ folder }) => existsSync(join(predictorFolder(folder), FILE)));
}

/** The summary with the `count` strongest weights for each class and kind of feature, in each row of `linear`. */
export async function withStrongest(summary: Summary, count: number): Promise<Summary> {
  const rows = summary.columns.flatMap((column) => column.rows);
  const cells = [...summary.report.cells];
  for (const [i, row] of rows.entries()) {
    const { model, ablation, origin } = row.description;
    if (model !== 'linear' || ablation || origin) continue;
    const strongest = hasWeights(row) ? await strongestOf(row, count) : [];
    const cause = hasWeights(row) ? 'its columns have no names' : 'it is an average, or was run without --keep-weights';
    if (strongest.length) cells[i] = { ...cells[i], strongest };
    else note(`--strongest leaves out ${row.name} on ${cells[i].benchmark}: ${cause}`);
  }
  if (!total(cells.map(({ strongest = [] }) => strongest.length)))
    throw new InputError('--strongest found no linear model with named weights; run `mamkit bench --model linear`');
  return { ...summary, report: { ...summary.report, cells } };
}
