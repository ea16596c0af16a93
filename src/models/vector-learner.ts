import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../base/errors.ts';
import type { Json } from '../base/hash.ts';
import type { HostTensors } from '../base/host-tensor.ts';
import { range, unique } from '../base/lists.ts';
import type { Example } from '../corpora/types.ts';
import { tuneThreshold } from '../evaluation/threshold.ts';
import type { Vectorizer } from '../features/blocks.ts';
import type { Resource } from '../features/source.ts';
import type { Compute } from '../runtime/device.ts';
import { type ColumnBlock, EMPTY_ROW } from '../solvers/sparse.ts';
import { readSafetensors, writeSafetensors } from '../store/safetensors.ts';
import type { Learner, Modality, Prediction, Predictor } from '../training/learner.ts';

const FILE = 'predictor.safetensors';

/** For each modality, one block per utterance slot: text A, text B; audio A, audio B. */
export type Blocks = readonly (readonly ColumnBlock[])[];

/** A method over fixed-width vectors. It meets at least two classes, each with training examples. */
export interface Classifier {
  readonly needs: Learner['needs'];
  /** `weights` has one entry per example. */
  fit(x: Blocks, labels: readonly number[], weights: readonly number[], classes: number): Promise<HostTensors>;
  predict(fitted: HostTensors, x: Blocks, classes: number): Promise<Prediction[]>;
}

export interface VectorInputs {
  readonly vectorizers: readonly { readonly modality: Modality; readonly vectorizer: Vectorizer }[];
  readonly resources: readonly Resource[];
}

export const CLASS_WEIGHTS = z
  .enum(['balanced', 'none'])
  .default('balanced')
  .describe('balanced gives every class the same total weight');

export const TUNE_THRESHOLD = z.boolean().describe('with two classes, choose the threshold on validation data');

interface State {
  readonly classCount: number;
  /** The classes that training had. */
  readonly seen: readonly number[];
  readonly slots: number;
  readonly vectorizers: readonly Json[];
  readonly threshold: number | null;
}

export function vectorLearner(
  { vectorizers, resources }: VectorInputs,
  classifier: Classifier,
  settings: { readonly class_weights: z.output<typeof CLASS_WEIGHTS>; readonly tune_threshold: boolean },
): Learner {
  async function encode(
    state: State,
    examples: readonly Example[],
    compute: Compute,
    zeroed?: Modality,
  ): Promise<Blocks> {
    const odd = examples.find(({ utterances }) => utterances.length !== state.slots);
    if (odd) {
      throw new InputError(
        `this run reads ${state.slots} utterance(s) per example, but example ${odd.id} has ${odd.utterances.length}; use a run of the same kind of task`,
      );
    }
    const utterances = examples.flatMap((example) => example.utterances);
    const blocks = [];
    for (const [i, { modality, vectorizer }] of vectorizers.entries()) {
      const { width, rows } = await vectorizer.transform(
        state.vectorizers[i],
        modality === zeroed ? [] : utterances,
        compute,
      );
      const rowsOf = (slot: number): ColumnBlock['rows'] =>
        examples.map((_, n) => rows[n * state.slots + slot] ?? EMPTY_ROW);
      blocks.push(range(state.slots).map((slot) => ({ width, rows: rowsOf(slot) })));
    }
    return blocks;
  }

  function predictor(state: State, fitted: HostTensors, compute: Compute): Predictor {
    const { classCount, seen, threshold } = state;
    return {
      predict: async (examples, zeroed) => {
        const answers =
          seen.length > 1 && examples.length > 0
            ? await classifier.predict(fitted, await encode(state, examples, compute, zeroed), seen.length)
            : examples.map(() => ({ label: 0, scores: [1] }));
        return answers.map(({ label, scores }) => ({
          label: seen[threshold === null ? label : Number(scores[1] > threshold)],
          scores: range(classCount).map((index) => scores[seen.indexOf(index)] ?? 0),
        }));
      },
      save: (folder) => writeSafetensors(join(folder, FILE), fitted, { state: JSON.stringify(state) }),
    };
  }

  return {
    resources,
    needs: classifier.needs,
    fit: async ({ classes, metric, train, validation }, { device }) => {
      const compute = { device, threads: 1 };
      const counts = classes.map((_, index) => train.filter(({ label }) => label === index).length);
      const seen = range(classes.length).filter((index) => counts[index] > 0);
      // An utterance that serves in several pairs is still one text.
      const utterances = unique(train.flatMap((example) => example.utterances));
      const states = [];
      for (const { vectorizer } of vectorizers) states.push(await vectorizer.fit(utterances, compute));
      const slots = train[0].utterances.length;
      const state: State = { classCount: classes.length, seen, slots, vectorizers: states, threshold: null };
      if (seen.length === 1) return { predictor: predictor(state, {}, compute), history: [] };

      const labels = train.map(({ label }) => seen.indexOf(label));
      const balanced = settings.class_weights === 'balanced';
      const weights = train.map(({ label }) => (balanced ? train.length / (seen.length * counts[label]) : 1));
      const fitted = await classifier.fit(await encode(state, train, compute), labels, weights, seen.length);
      let threshold = null;
      if (settings.tune_threshold && classes.length === 2) {
        const scores = (await predictor(state, fitted, compute).predict(validation)).map((answer) => answer.scores[1]);
        threshold = tuneThreshold(
          metric,
          classes,
          validation.map(({ label }) => label),
          scores,
        );
      }
      return { predictor: predictor({ ...state, threshold }, fitted, compute), history: [] };
    },
    load: async (folder, device) => {
      const { tensors, metadata } = readSafetensors(join(folder, FILE));
      return predictor(JSON.parse(metadata.state), tensors, { device, threads: 1 });
    },
  };
}
