import { InputError } from '../base/errors.ts';
import { Random } from '../base/random.ts';
import { isDownloaded } from '../store/download.ts';
import { filesOf, manifestOf } from './builtin/manifest.ts';
import { loadMmUsed } from './builtin/mm-used.ts';
import { resolveRequest } from './catalogue.ts';
import { drawnFolds, isLabelled, PROTOCOL_SEED, plannedFolds } from './folds.ts';
import { withAudio } from './presence.ts';
import { parseProtocol } from './protocols.ts';
import { stratifiedSample } from './sampling.ts';
import { type Benchmark, type BenchmarkRequest, type Example, type Fold, PARTS } from './types.ts';

function limited(fold: Fold, limit: number): Fold {
  const sample = <T extends Example>(examples: readonly T[]): T[] =>
    stratifiedSample(examples, limit, new Random(PROTOCOL_SEED, 'limit'));
  return { ...fold, train: sample(fold.train), validation: sample(fold.validation), test: sample(fold.test) };
}

/** Downloads what is missing, apart from recordings, and divides the task's examples into folds. */
export async function loadBenchmark(given: BenchmarkRequest): Promise<Benchmark> {
  const request = await resolveRequest(given);
  const { dataset, task, limit } = request;
  const corpus = await loadMmUsed(request);
  const protocol = parseProtocol(request.protocol ?? corpus.protocol);
  const marks = [...corpus.marks];
  let examples = request.withAudioOnly ? withAudio(corpus.examples) : corpus.examples;
  if (examples.length < corpus.examples.length) marks.push('with audio only');
  if (!('unit' in protocol) && protocol.kind !== 'fixed-split')
    throw new InputError(`${dataset} has no ${protocol.name}`);
  let folds =
    'unit' in protocol
      ? drawnFolds(protocol, examples.filter(isLabelled))
      : plannedFolds(corpus.split ? [corpus.split] : [], examples);
  if (limit !== undefined) {
    folds = folds.map((fold) => limited(fold, limit));
    const kept = new Set(folds.flatMap((fold) => PARTS.flatMap((part) => fold[part])));
    examples = examples.filter((example) => kept.has(example));
    marks.push(`limit ${limit}`);
  }
  const { classes, metric, inputs, context } = corpus;
  const pooled = protocol.kind === 'leave-one-out';
  return { dataset, task, protocol: protocol.name, classes, metric, pooled, inputs, context, marks, examples, folds };
}

export interface PendingDownload {
  readonly action: 'download';
  readonly what: string;
  readonly bytes: number | null;
}

/** What `loadBenchmark` would have to fetch. */
export async function pendingDownloads(request: BenchmarkRequest): Promise<PendingDownload[]> {
  const manifest = manifestOf((await resolveRequest(request)).dataset);
  return Object.keys(manifest.sources)
    .flatMap((source) => filesOf(manifest, source))
    .filter((file) => !isDownloaded(file))
    .map((file) => ({ action: 'download', what: file.name, bytes: file.bytes ?? null }));
}
