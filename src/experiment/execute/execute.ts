import { capacity, visibleGpus } from '../../base/capacity.ts';
import { explain, Failure } from '../../base/errors.ts';
import { range, unique } from '../../base/lists.ts';
import { warn } from '../../base/log.ts';
import { type Compute, type Device, resolveDevice } from '../../engine/runtime/device.ts';
import { prepareTogether } from '../../features/cache/together.ts';
import { checkAudible } from '../../features/silence.ts';
import { needsRecordings } from '../../features/source.ts';
import { checkWritable, isComplete, runFolder } from '../../results/folder.ts';
import { renameRun } from '../../results/rename.ts';
import { isFinished, type Job, labelOf } from '../plan/jobs.ts';
import type { PlannedCell } from '../plan/plan.ts';
import { moduleOf } from '../recipes/recipe.ts';
import { runJobs, startWorker } from './pool.ts';

export interface ExecutionOptions {
  /** Worker processes. By default, as many as the cores and memory allow. */
  readonly jobs?: number;
  /** `auto`, `cpu`, `cuda` or `cuda:N`. */
  readonly device?: string;
}

async function devicesOf(name: string | undefined): Promise<Device[]> {
  const device = await resolveDevice(name);
  if (device === 'cpu' || name?.includes(':')) return [device];
  return range(Math.max(1, visibleGpus())).map((index): Device => `cuda:${index}`);
}

/** Computes the features that a cell reads, on all cores, and refuses examples that it cannot learn from. */
async function prepareCell(cell: PlannedCell, compute: Compute): Promise<void> {
  for (const resource of cell.resources) await resource.prepare(cell.utterances, compute);
  if (needsRecordings(cell)) await checkAudible(cell.benchmark.examples, compute);
  for (const learner of unique(cell.learners.values())) await learner.admit?.(cell.benchmark.examples, compute);
}

/** Gives the reason for each job whose cell could not be prepared. */
async function prepareAll(
  due: readonly { cell: PlannedCell; jobs: readonly Job[] }[],
  compute: Compute,
): Promise<Map<Job, string>> {
  await prepareTogether(
    due.map(({ cell }) => cell),
    compute,
  );
  const unprepared = new Map<Job, string>();
  for (const { cell, jobs } of due) {
    await prepareCell(cell, compute).catch((error) => {
      // Bad input stops the command before any training; anything else costs only this cell.
      if (!(error instanceof Failure) || error.exitCode !== 1) throw error;
      for (const job of jobs) unprepared.set(job, explain(error));
    });
  }
  return unprepared;
}

/** A finished run is known by content, so its files may have had other names when it was made. */
async function rename({ results, runs, request, recipe }: Job, { benchmark }: PlannedCell): Promise<void> {
  for (const description of runs) {
    const [folder, fold] = [
      runFolder(results, description),
      benchmark.folds.find(({ name }) => name === description.fold),
    ];
    if (isComplete(folder)) await renameRun(folder, { description, request, module: moduleOf(recipe), fold });
  }
}

/** Does the unfinished jobs of each cell, after its features. Gives the reason for each job that failed. */
export async function executeJobs(
  all: ReadonlyMap<PlannedCell, readonly Job[]>,
  options: ExecutionOptions,
): Promise<Map<Job, string>> {
  for (const [cell, jobs] of all) for (const job of jobs) await rename(job, cell);
  const due = [...all]
    .map(([cell, jobs]) => ({ cell, jobs: jobs.filter((job) => job.force || job.artifacts || !isFinished(job)) }))
    .filter(({ jobs }) => jobs.length);
  if (!due.length) return new Map();
  await checkWritable(due[0].jobs[0].results);
  const devices = await devicesOf(options.device);

  const first = startWorker();
  try {
    const unprepared = await prepareAll(due, { device: devices[0], threads: options.jobs ?? capacity().cores });
    const ready = due.flatMap(({ jobs }) => jobs).filter((job) => !unprepared.has(job));
    return new Map([...unprepared, ...(await runJobs(ready, { jobs: options.jobs, devices, first }))]);
  } finally {
    first.kill('SIGKILL');
  }
}

/** One line for each distinct reason. */
export function reportFailures(failures: ReadonlyMap<Job, string>): void {
  for (const [reason, group] of Map.groupBy(failures, ([, reason]) => reason)) {
    const others = group.length > 1 ? ` (and ${group.length - 1} more)` : '';
    warn(`error: ${labelOf(group[0][0])}${others}: ${reason}`);
  }
}
