import { rm } from 'node:fs/promises';
import { Failure } from '../base/errors.ts';
import { hashJson } from '../base/hash.ts';
import type { Fold } from '../corpora/types.ts';
import { score } from '../evaluation/metrics.ts';
import { isModulePath } from '../models/plugin.ts';
import { checkpointPath } from '../results/folder.ts';
import { writeRun } from '../results/write.ts';
import type { Device } from '../runtime/device.ts';
import { writeAtomically } from '../store/files.ts';
import type { FitOptions, Learner } from '../training/learner.ts';
import { predictAblated } from './ablate.ts';
import { benchmarkLoader, type Cell, describeCell, memoised, openCell } from './cell.ts';
import { foldersOf, isFinished, type Job, trialPath } from './jobs.ts';

export type Runner = (job: Job, device: Device, onProgress?: FitOptions['onProgress']) => Promise<void>;

async function reopen({ request, recipe, runs }: Job, load: Parameters<typeof openCell>[2]): Promise<Cell> {
  const cell = await openCell(request, recipe, load);
  if (hashJson(await describeCell(cell)) === hashJson(runs[0].cell)) return cell;
  throw new Failure('its data or model changed while the command ran; repeat the command');
}

async function execute(
  job: Job,
  { benchmark, learners }: Cell,
  options: Pick<FitOptions, 'device' | 'onProgress'>,
): Promise<void> {
  const { request, recipe, runs, results, artifacts } = job;
  const [{ seed, fold: name }] = runs;
  const fold = benchmark.folds.find((one) => one.name === name) as Fold;
  const { classes, metric } = benchmark;
  const checkpoint = checkpointPath(foldersOf(job)[0]);
  if (job.force) await rm(checkpoint, { force: true });

  const began = performance.now();
  const problem = { classes, metric, train: fold.train, validation: fold.validation };
  const { predictor, history } = await (learners.get(name) as Learner).fit(problem, {
    ...options,
    seed: seed ?? 0,
    checkpoint,
    artifacts,
  });
  const fit = (performance.now() - began) / 1000;

  if (job.trial) {
    const answers = (await predictor.predict(fold.validation)).map(({ label }) => label);
    const labels = fold.validation.map(({ label }) => label);
    await writeAtomically(trialPath(job), JSON.stringify({ score: score(metric, classes, labels, answers) }));
    return rm(checkpoint, { force: true });
  }
  // The run itself comes last: writing it removes the checkpoint.
  for (const description of runs.toReversed()) {
    const { ablation } = description.cell;
    const start = performance.now();
    const test = await predictAblated(predictor, fold.test, ablation, seed);
    const validation = await predictAblated(predictor, fold.validation, ablation, seed);
    const run = {
      ...{ description, request, fold, history },
      module: isModulePath(recipe.model) ? recipe.model : undefined,
      predictions: { test, validation },
      plannedSeeds: recipe.seeds,
      device: options.device,
      seconds: { fit, predict: (performance.now() - start) / 1000 },
      predictor: job.keepWeights && !ablation ? predictor : undefined,
    };
    await writeRun(results, run, { force: job.force });
  }
}

/** Does jobs in this process, loading each benchmark once. */
export function createRunner(): Runner {
  const load = benchmarkLoader();
  const cellOf = memoised(
    (job: Job) => reopen(job, load),
    ({ runs }) => hashJson(runs[0].cell),
  );
  return async (job, device, onProgress) => {
    // Another process that shares the results folder may have done it meanwhile.
    if (job.force || job.artifacts || !isFinished(job)) await execute(job, await cellOf(job), { device, onProgress });
  };
}
