import type { BenchmarkRequest, Corpus } from '../types.ts';
import { type Manifest, metricOf } from './manifest.ts';

/** The part of a request that decides a corpus's examples. */
export type CorpusRequest = Pick<BenchmarkRequest, 'dataset' | 'speakerTags' | 'audioMargins'> & {
  readonly task: string;
};

export function audioRemedy(dataset: string): string {
  return `run \`mamkit download --dataset ${dataset} --audio\``;
}

/** What the manifest says of a task, for a loader to add its examples to. */
export function describeTask(manifest: Manifest, task: string): Omit<Corpus, 'examples'> {
  const { protocol, context, tasks } = manifest;
  return {
    classes: tasks[task].classes,
    metric: metricOf(tasks[task]),
    inputs: 'text-audio',
    context,
    protocol,
    marks: [],
  };
}
