import type { z } from 'zod';
import type { Example, InputMode, LabelledExample, Metric } from '../corpora/types.ts';
import type { Resource } from '../features/source.ts';
import type { Device } from '../runtime/device.ts';

export type Modality = 'text' | 'audio';

/** All that a learner may see. It never gets test data. */
export interface Problem {
  readonly classes: readonly string[];
  readonly metric: Metric;
  readonly train: readonly LabelledExample[];
  readonly validation: readonly LabelledExample[];
}

export interface FitOptions {
  readonly seed: number;
  readonly device: Device;
  /** A file in which to keep progress, and from which to resume. */
  readonly checkpoint?: string;
  /** A folder for the ONNX training artifacts. */
  readonly artifacts?: string;
  readonly onProgress?: (fraction: number, detail: string) => void;
}

export interface Prediction {
  /** The answer. A tuned threshold can make it differ from the best score. */
  readonly label: number;
  /** One per class, summing to 1. */
  readonly scores: readonly number[];
}

export interface Epoch {
  readonly epoch: number;
  readonly train_loss: number;
  readonly validation_loss: number;
  /** The headline metric on validation data. */
  readonly validation_score: number;
}

export interface Predictor {
  /** `zeroed` replaces that modality's representation with zeros: the 2022 paper's ablation. */
  predict(examples: readonly Example[], zeroed?: Modality): Promise<Prediction[]>;
  save(folder: string): Promise<void>;
  /** Writes a plain ONNX model, where the predictor is a network. */
  exportOnnx?(path: string): Promise<void>;
}

export interface Learner {
  readonly resources: readonly Resource[];
  /** What one run needs, for deciding how many run at once. `work` is a relative cost per example. */
  readonly needs: { readonly threads: number; readonly bytes: number; readonly work: number };
  fit(problem: Problem, options: FitOptions): Promise<{ predictor: Predictor; history: Epoch[] }>;
  load(folder: string, device: Device): Promise<Predictor>;
}

/** A model's settings as zod fields, each with a default and a description. Keys are snake_case. */
export type Fields = Record<string, z.ZodType>;

export type Settings<F extends Fields> = z.output<z.ZodObject<F>> & { readonly input: InputMode };

export interface Model<F extends Fields = Fields> {
  readonly name: string;
  readonly summary: string;
  /** Raised whenever the same settings would give other predictions. */
  readonly version: string;
  /** The first is the default. */
  readonly inputs: readonly InputMode[];
  /** False when the seed changes nothing: one run then serves every seed. */
  readonly seeded: boolean;
  /** The settings that matter in this input mode. */
  fields(input: InputMode): Partial<F>;
  /** Checks the combination of settings, and does no other work. */
  learner(settings: Settings<F>): Learner;
}
