import { InputError, unknownChoice } from '../base/errors.ts';
import { manifestOf, metricOf } from './builtin/manifest.ts';
import { parseProtocol } from './protocols.ts';
import type { Benchmark, BenchmarkRequest, Metric } from './types.ts';

export { PROTOCOLS } from './protocols.ts';

export interface TaskEntry {
  readonly name: string;
  readonly aliases: readonly string[];
  /** `null` where the data decide. */
  readonly classes: readonly string[] | null;
  readonly metric: Metric;
}

export interface DatasetEntry {
  readonly name: string;
  readonly title: string;
  readonly licence: string | null;
  readonly citation: string | null;
  /** The default one; `null` where the data decide. */
  readonly protocol: string | null;
  readonly context: Benchmark['context'] | null;
  readonly tasks: readonly TaskEntry[];
}

export const DATASETS: readonly string[] = ['mm-used'];

export async function describeDataset(dataset: string): Promise<DatasetEntry> {
  if (!DATASETS.includes(dataset)) throw unknownChoice('dataset', dataset, DATASETS);
  const manifest = manifestOf(dataset);
  const tasks = Object.entries(manifest.tasks).map(([name, task]) => ({ name, ...task, metric: metricOf(task) }));
  return { ...manifest, tasks };
}

/** The built-in corpora, from their manifests alone. */
export function listDatasets(): Promise<DatasetEntry[]> {
  return Promise.all(DATASETS.map(describeDataset));
}

export type ResolvedRequest = BenchmarkRequest & { readonly task: string };

/** Checks a request without downloading anything, and fills in its task. */
export async function resolveRequest(request: Partial<BenchmarkRequest>): Promise<ResolvedRequest> {
  if (!request.dataset) throw new InputError(`--dataset is needed; choose from: ${DATASETS.join(', ')}`);
  const { tasks } = await describeDataset(request.dataset);
  const names = tasks.map(({ name }) => name);
  const given = request.task ?? (tasks.length === 1 ? names[0] : undefined);
  if (!given) throw new InputError(`${request.dataset} needs --task; choose from: ${names.join(', ')}`);
  const task = tasks.find(({ name, aliases }) => name === given || aliases.includes(given));
  if (!task) throw unknownChoice(`task for ${request.dataset}`, given, names);
  if (request.protocol) parseProtocol(request.protocol);
  return { ...request, dataset: request.dataset, task: task.name };
}
