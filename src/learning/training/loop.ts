import { Failure } from '../../base/errors.ts';
import { byteLength, type HostTensor, type HostTensors, hostTensor, sizeOf } from '../../base/host-tensor.ts';
import { argmax, total } from '../../base/lists.ts';
import type { Compute } from '../../engine/runtime/device.ts';
import { discard } from '../../engine/runtime/heap.ts';
import { type StableSession, stableSession } from '../../engine/runtime/stable-session.ts';
import type { FitOptions } from '../learner.ts';
import type { Epoch, Prediction } from '../tasks/prediction.ts';
import { checkpointer, loadCheckpoint, type Snapshot } from './checkpoint.ts';
import { loopGraph, stateOf } from './graphs.ts';
import type { TrainingSettings } from './settings.ts';
import type { Objective, Step } from './step.ts';
import { type StepwiseUpdater, stepwiseUpdater } from './stepwise.ts';
import { runUpdates } from './updates.ts';

/** Of inputs, unless the state is larger. More would no longer be in the processor's cache when the graph reads it. */
const CHUNK_BYTES = 12e6;
const SHORTEST_CHUNK_MS = 250;
/** The state is copied out after every chunk, so a chunk lasts a millisecond for each this many bytes of it. */
const STATE_BYTES_PER_MS = 50e3;
/** Tables do not count, since the loop gets few of their rows. */
const LOOP_STATE_BYTES = 50e6;

export interface Training {
  readonly objective: Objective;
  readonly step: Step;
  readonly initialState: () => HostTensors;
  /** An epoch's batches, as indices of training examples. */
  readonly batches: (epoch: number) => number[][];
  readonly batch: (indices: readonly number[]) => HostTensors;
  /** A batch in the parts that fit in memory: nearly always one. */
  readonly split: (indices: number[]) => number[][];
  readonly validate: (weights: HostTensors) => Promise<Validation>;
}

export interface Validation extends Pick<Epoch, 'validation_loss' | 'validation_score'> {
  readonly answers: Prediction[];
}

export interface Trained {
  /** Of the best epoch. */
  readonly weights: HostTensors;
  /** That epoch's answers on validation data, unless it came from a checkpoint. */
  readonly answers?: Prediction[];
  readonly history: Epoch[];
}

function epochsSinceBest(history: readonly Epoch[], { select_by }: TrainingSettings): number {
  const merits = history.map((epoch) => (select_by === 'loss' ? -epoch.validation_loss : epoch.validation_score));
  return history.length - 1 - argmax(merits);
}

function requireFinite(loss: number, when: string): void {
  if (!Number.isFinite(loss))
    throw new Failure(`the loss became ${loss} ${when}; lower learning_rate or set clip_norm`);
}

/** On a CPU, the loop only saves the cost of calls, which is nothing beside an encoder's work or a large state's. */
function isStepwise(step: Step, { device }: Compute): boolean {
  const carried = 4 * total(stateOf(step).map(({ shape, ids }) => (ids ? 0 : sizeOf(shape))));
  return device === 'cpu' && (carried > LOOP_STATE_BYTES || step.variables.some(({ group }) => group === 'encoder'));
}

/** Runs as many of the epoch's remaining batches as one call should hold. How many does not change the result. */
function chunkRunner(
  session: StableSession,
  stepwise: StepwiseUpdater,
  compute: Compute,
  { step, batch, split }: Training,
  at: Snapshot,
): (rest: number[][]) => Promise<void> {
  const record = (loss: number): void => {
    requireFinite(loss, `at update ${++at.updates}`);
    at.losses += loss;
  };
  const milliseconds = Math.max(SHORTEST_CHUNK_MS, byteLength(at.state) / STATE_BYTES_PER_MS);
  const mostBytes = Math.max(CHUNK_BYTES, byteLength(at.state));
  const isLarge = isStepwise(step, compute);
  let count = 2;
  return async (rest) => {
    const first = split(rest[0]);
    if (isLarge || first.length > 1) {
      const parts = first.map((part) => ({ feeds: batch(part), share: part.length / rest[0].length }));
      return record(await stepwise.run(at.state, parts, at.updates + 1));
    }
    const began = performance.now();
    const chunk: HostTensors[] = [];
    for (let bytes = 0; chunk.length < Math.min(count, rest.length) && bytes < mostBytes;) {
      if (split(rest[chunk.length]).length > 1) break;
      const feeds = { ...batch(rest[chunk.length]), step: hostTensor('int64', [at.updates + chunk.length + 1]) };
      bytes += byteLength(feeds);
      chunk.push(feeds);
    }
    for (const loss of await runUpdates(session, step.variables, at.state, chunk)) record(loss);
    discard(chunk.flatMap(Object.values));
    count = Math.ceil((chunk.length * milliseconds) / (performance.now() - began));
  };
}

/** Updates change the state in place, so the best weights are a copy, unless no update follows. */
function keepBest(at: Snapshot, { variables }: Step, isLast: boolean): void {
  const copy = ({ data, ...rest }: HostTensor): HostTensor => ({ ...rest, data: data.slice() });
  discard(Object.values(at.best));
  at.best = Object.fromEntries(variables.map(({ name }) => [name, isLast ? at.state[name] : copy(at.state[name])]));
}

/** The epoch, its mean loss so far, and the last validation score. */
function stateLine({ history }: Snapshot, epoch: number, { epochs }: TrainingSettings, loss: number): string {
  const score = history.length ? ` val ${history[history.length - 1].validation_score.toFixed(3)}` : '';
  return `epoch ${epoch}/${epochs} loss ${loss.toFixed(3)}${score}`;
}

/** Trains with early stopping. */
export async function train(
  training: Training,
  compute: Compute,
  options: Pick<FitOptions, 'checkpoint' | 'onProgress' | 'onHistory'> = {},
): Promise<Trained> {
  const { objective, step } = training;
  const { settings } = objective;
  const resumed = options.checkpoint ? loadCheckpoint(options.checkpoint) : null;
  const at = resumed ?? { state: training.initialState(), best: {}, history: [], updates: 0, losses: 0 };
  const { history, state } = at;
  const session = stableSession(() => loopGraph(objective, step), compute, { isLarge: true });
  const stepwise = stepwiseUpdater(objective, step, compute);
  const [runChunk, saveWhenDue] = [
    chunkRunner(session, stepwise, compute, training, at),
    checkpointer(options.checkpoint, at),
  ];
  const report = (epoch: number, loss: number): void =>
    options.onProgress?.(at.updates / objective.totalUpdates, stateLine(at, epoch, settings, loss));
  const close = (): Promise<unknown> => Promise.all([session.close(), stepwise.close()]);
  let bestAnswers: Prediction[] | undefined;
  try {
    await options.onHistory?.(history);
    while (history.length < settings.epochs && epochsSinceBest(history, settings) < settings.patience) {
      const epoch = history.length + 1;
      const batches = training.batches(epoch);
      const done = (): number => at.updates - (epoch - 1) * batches.length;
      while (done() < batches.length) {
        await runChunk(batches.slice(done()));
        await saveWhenDue();
        report(epoch, at.losses / done());
      }
      if (epoch === settings.epochs) await close();
      const { answers, ...validation } = await training.validate(state);
      requireFinite(validation.validation_loss, `on validation data after epoch ${epoch}`);
      history.push({ epoch, train_loss: at.losses / batches.length, ...validation });
      await options.onHistory?.(history);
      report(epoch, at.losses / batches.length);
      at.losses = 0;
      if (epochsSinceBest(history, settings) > 0) continue;
      bestAnswers = answers;
      keepBest(at, step, epoch === settings.epochs);
    }
    discard(Object.keys(state).flatMap((name) => (at.best[name] === state[name] ? [] : state[name])));
    return { weights: at.best, answers: bestAnswers, history };
  } finally {
    await close();
  }
}
