// The library's public names. docs/library.md describes them.

export { z } from 'zod';
export { type Alignment, type AlignOptions, align } from './align/align.ts';
export { checkTimes } from './align/corpus.ts';
export { formatAlignment } from './align/formats/index.ts';
export { Failure, GateMissed, InputError, Unavailable } from './base/errors.ts';
export { setQuiet } from './base/log.ts';
export { loadBenchmark } from './corpora/load.ts';
export { obtainDataset } from './corpora/obtain.ts';
export type { Benchmark, BenchmarkRequest, Example, Fold, InputMode, Utterance } from './corpora/types.ts';
export { type BenchRequest, type BenchResult, bench, type TrainRequest, train } from './experiment/bench.ts';
export { list } from './experiment/catalogue.ts';
export { extractFeatures } from './experiment/extract.ts';
export { type TuneRequest, type Tuning, tune } from './experiment/tune.ts';
export * as ops from './graph/ops.ts';
export type { Tensor } from './graph/tensor.ts';
export * as nn from './nn/index.ts';
export type { Scope } from './nn/scope.ts';
export type { Sequence } from './nn/sequence.ts';
export { type CellReport, type Report, render, type Summary, summarise } from './report/index.ts';
export { inspect } from './report/inspection.ts';
export { readResults, readRun } from './results/read.ts';
export type { Run } from './results/schema.ts';
export type { Learner, Model, Prediction, Predictor } from './training/learner.ts';
export type { Branches, Network, Stream } from './training/network.ts';
export { neural } from './training/neural.ts';
export { rate, size, sizes } from './training/settings.ts';
