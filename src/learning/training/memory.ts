import { capacity } from '../../base/capacity.ts';
import { InputError } from '../../base/errors.ts';
import { sizeOf } from '../../base/host-tensor.ts';
import { total, unique } from '../../base/lists.ts';
import { formatBytes } from '../../base/log.ts';
import { originOf } from '../../engine/graph/sizes.ts';
import { dependencies, type Node, sortNodes, type Tensor } from '../../engine/graph/tensor.ts';
import { naming } from '../../features/problems.ts';
import type { Step } from './step.ts';

/** Gradients and the allocator's slack, beside the values of the forward pass. Measured on the BiLSTM and attention. */
const OVERHEAD = 1.4;
/** What a batch's padded tensors may take. A constant, so that the machine does not decide a result. */
const BATCH_BYTES = 1e9;
/** The same for what a trained encoder holds of a batch's rows. */
const BATCH_HELD_BYTES = 0.65e9;
/** A split update copies every gradient, so a large network gets more room. */
const BATCH_BYTES_PER_WEIGHT = 32;
const HELD_BYTES_PER_WEIGHT = 14;

/** What one example brings to a batch. */
export interface Extent {
  readonly utterances: number;
  /** In all its utterances and modalities. */
  readonly rows: number;
  /** The rows of its longest utterance. */
  readonly longest: number;
  /** The same for each modality alone, by the name of the input that holds its lengths. */
  readonly lengths: Readonly<Record<string, number>>;
  /** The bytes that trained encoders hold of its rows. */
  readonly held: number;
}

/** The memory of a batch's padded tensors. Everything else grows only with the rows that the batch really has. */
export type Footprint = (batch: readonly Extent[]) => number;

function openAxes({ shape }: Tensor): number[] {
  return [...shape.keys()].filter((axis) => shape[axis] === null);
}

/** For each of these nodes, which are in order, the inputs of lengths that it is computed from. */
function lengthsBehind(nodes: readonly Node[]): Map<Node, string[]> {
  const behind = new Map<Node, string[]>();
  for (const node of nodes) {
    const { operation } = node;
    const own = operation.kind === 'input' && operation.name.endsWith('.lengths') ? [operation.name] : [];
    behind.set(node, unique([...own, ...dependencies(node).flatMap((x) => behind.get(x.node) ?? [])]));
  }
  return behind;
}

/**
 * Read from the graph: a tensor with two open axes is [B, T, ...], and one with three is attention's [B, T, T, ...].
 * Each T is that of one modality, or of both together.
 */
export function footprintOf(loss: Tensor): Footprint {
  const nodes = sortNodes([loss], dependencies);
  const behind = lengthsBehind(nodes);
  const padded = nodes.flatMap(({ operation, inputs, outputs }) => {
    const isView = operation.kind !== 'operator' || (operation.op === 'Reshape' && openAxes(inputs[0]).length > 1);
    return isView ? [] : outputs.filter((x) => x.dtype === 'float32' && [2, 3].includes(openAxes(x).length));
  });
  const timesOf = (x: Tensor): string[][] =>
    openAxes(x)
      .slice(1)
      .map((axis) => behind.get(originOf({ x, axis }).node) ?? []);
  const terms = Array.from(Map.groupBy(padded, (x) => timesOf(x).join(' ')).values(), (alike) => ({
    times: timesOf(alike[0]),
    bytes: total(alike.map(({ shape }) => 4 * sizeOf(shape.map((size) => size ?? 1)))),
  }));
  return (batch) => {
    const lengthOf = (names: readonly string[]): number =>
      Math.max(...batch.map(({ lengths, longest }) => total(names.map((name) => lengths[name])) || longest));
    const each = total(terms.map(({ times, bytes }) => bytes * sizeOf(times.map(lengthOf))));
    return OVERHEAD * total(batch.map(({ utterances }) => utterances)) * each;
  };
}

/** Gives a batch whole or, where padding or an encoder would make it too large, in parts of similar length. */
export function batchSplitter(step: Step, extents: readonly Extent[]): (batch: number[]) => number[][] {
  const footprint = footprintOf(step.loss);
  const weights = total(step.variables.map(({ shape }) => sizeOf(shape)));
  const fits = (batch: number[]): boolean =>
    footprint(batch.map((i) => extents[i])) <= Math.max(BATCH_BYTES, BATCH_BYTES_PER_WEIGHT * weights) &&
    total(batch.map((i) => extents[i].held)) <= Math.max(BATCH_HELD_BYTES, HELD_BYTES_PER_WEIGHT * weights);
  return (batch) => {
    if (!step.canSplit || fits(batch)) return [batch];
    const parts: number[][] = [];
    for (const index of batch.toSorted((a, b) => extents[b].longest - extents[a].longest)) {
      const part = parts.at(-1);
      const isAlike = part && 2 * extents[index].longest >= extents[part[0]].longest;
      if (isAlike && fits([...part, index])) part.push(index);
      else parts.push([index]);
    }
    return parts;
  };
}

/** Refuses the examples whose smallest possible batch is more than this machine can hold. */
export function requireRoom(step: Step, batchSize: number, examples: readonly (Extent & { id: string })[]): void {
  const [footprint, { bytes }] = [footprintOf(step.loss), capacity()];
  const needs = (example: Extent): number => footprint([example]) * (step.canSplit ? 1 : batchSize);
  const large = examples.filter((example) => needs(example) > bytes).sort((a, b) => needs(b) - needs(a));
  if (!large.length) return;
  const cause = `${large[0].longest} tokens or frames need ${formatBytes(needs(large[0]))} of the ${formatBytes(bytes)} here`;
  const setting = step.canSplit ? 'raise audio_stride or mfcc_pooling' : 'lower batch_size';
  throw new InputError(`too long for this model: ${naming('example', large)}: ${cause}; cut it shorter, or ${setting}`);
}
