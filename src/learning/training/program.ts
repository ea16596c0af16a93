import { InputError } from '../../base/errors.ts';
import type { Json } from '../../base/hash.ts';
import { type HostTensor, type HostTensors, hostTensor } from '../../base/host-tensor.ts';
import { mapValues, total, unique } from '../../base/lists.ts';
import { slotsOf, speakerChanges, utterancesOf } from '../../corpora/documents.ts';
import type { Example, Modality, Utterance } from '../../corpora/types.ts';
import { add, concat, gather, logSoftmax, mul, reshape } from '../../engine/graph/ops.ts';
import { formatShape, type GraphInputs, INDICES, staticDim, type Tensor } from '../../engine/graph/tensor.ts';
import type { Scope } from '../../engine/nn/scope.ts';
import { layoutOf, rowsOrZeros } from '../../engine/nn/sequence.ts';
import type { Compute } from '../../engine/runtime/device.ts';
import { taskOf } from '../tasks/registry.ts';
import type { LossOptions, Task } from '../tasks/task.ts';
import type { Channel, Reader } from './channels/channel.ts';
import type { NetworkFeature } from './channels/choose.ts';
import { head } from './head.ts';
import type { Extent } from './memory.ts';
import { type Branches, isSpectral, type Network, type SharedSettings, type Stream } from './network.ts';
import { circumstancesOf, speakersOf } from './speakers.ts';
import { answeredRows } from './windows.ts';

/** A network with its settings. */
export interface Architecture {
  readonly network: Network;
  readonly settings: SharedSettings;
  readonly features: ReadonlyMap<Modality, NetworkFeature>;
  readonly channels: ReadonlyMap<Modality, Channel>;
  /** In a span task, the words that it reads at once. A program's examples are then windows. */
  readonly window?: number;
}

/** What the training data decide, apart from the weights. */
export type FittedInputs = {
  readonly classes: readonly string[];
  /** Utterances per example, its context included. */
  readonly slots: number;
  /** Neighbours per example, under the name that stored weights and exported models have. */
  readonly cues: number;
  /** Those of the training data, for a network that reads them. */
  readonly speakers?: readonly string[];
  readonly channels: Readonly<Record<string, { readonly state: Json; readonly usualLength: number }>>;
};

function prefixed(modality: Modality, feeds: HostTensors): [string, HostTensor][] {
  return Object.entries(feeds).map(([name, tensor]) => [`${modality}.${name}`, tensor]);
}

/** An architecture bound to some examples: their graph, and the values to feed it. */
export class Program {
  readonly task: Task;
  /** Whether an answer would depend on its batch-mates, through padding and rounding. */
  readonly rounds: boolean;

  private constructor(
    readonly architecture: Architecture,
    readonly fitted: FittedInputs,
    private readonly readers: ReadonlyMap<Modality, Reader>,
  ) {
    this.task = taskOf(fitted);
    this.rounds = [...readers.values()].some(({ rounds }) => rounds);
  }

  static async open(
    architecture: Architecture,
    fitted: FittedInputs,
    examples: readonly Example[],
    compute: Compute,
  ): Promise<Program> {
    const odd = examples.find((example) => slotsOf(example).length !== fitted.slots);
    if (odd)
      throw new InputError(
        `example ${odd.id} does not fit this run: one is for pairs, the other for single utterances`,
      );
    const utterances = unique(utterancesOf(examples));
    const readers = new Map<Modality, Reader>();
    for (const [modality, channel] of architecture.channels) {
      readers.set(modality, await channel.open(fitted.channels[modality].state, utterances, compute));
    }
    return new Program(architecture, fitted, readers);
  }

  /** Fits the inputs on `train` alone, and opens the program for `train` and `others`. */
  static async fit(
    architecture: Architecture,
    classes: readonly string[],
    train: readonly Example[],
    others: readonly Example[],
    compute: Compute,
  ): Promise<Program> {
    const utterances = unique(utterancesOf(train));
    const channels: Record<string, { state: Json; usualLength: number }> = {};
    for (const [modality, channel] of architecture.channels) {
      channels[modality] = { state: await channel.fit(utterances, compute), usualLength: 1 };
    }
    const [slots, cues] = [slotsOf(train[0]).length, speakerChanges(train[0]).length];
    const speakers = architecture.network.speakers ? speakersOf(utterances) : undefined;
    const fitted = { classes, slots, cues, channels, speakers };
    const program = await Program.open(architecture, fitted, [...train, ...others], compute);
    for (const [modality, reader] of program.readers) {
      const lengths = Int32Array.from(utterances, reader.encodedLength ?? reader.length).sort();
      channels[modality].usualLength = lengths[Math.ceil(0.95 * lengths.length) - 1];
    }
    return program;
  }

  extent(example: Example): Extent {
    const readers = [...this.readers.values()];
    const weighted = (own: readonly Utterance[], weight: (reader: Reader) => number): number[] =>
      own.map((one) => total(readers.map((reader) => reader.length(one) * weight(reader))));
    const utterances = utterancesOf([example]);
    const rows = weighted(utterances, () => 1);
    const longestOf = ([modality, reader]: [Modality, Reader]): [string, number] => [
      `${modality}.lengths`,
      Math.max(...utterances.map((one) => reader.length(one))),
    ];
    const lengths = Object.fromEntries(Array.from(this.readers, longestOf));
    // Neighbours are mostly other examples of the same batch.
    const held = total(weighted(example.utterances, ({ heldBytes = 0 }) => heldBytes));
    return { utterances: rows.length, rows: total(rows), longest: Math.max(...rows), lengths, held };
  }

  batch(examples: readonly Example[]): HostTensors {
    // With context, an utterance is in several examples' slots, and is encoded once.
    const utterances = this.fitted.cues ? unique(utterancesOf(examples)) : utterancesOf(examples);
    const entries = [...this.readers].flatMap(([modality, reader]) => {
      const lengths = hostTensor(
        'int64',
        utterances.map((one) => reader.length(one)),
      );
      return prefixed(modality, { lengths, ...reader.feed(utterances) });
    });
    const { speakers } = this.fitted;
    const indexOf = ({ speaker }: Utterance): number => (speakers && speaker !== null ? speakers.indexOf(speaker) : -1);
    if (speakers) entries.push(['speakers', hostTensor('int64', utterances.map(indexOf))]);
    if (this.architecture.window) entries.push(['answered', hostTensor('int64', answeredRows(examples))]);
    if (!this.fitted.cues) return Object.fromEntries(entries);
    const places = new Map<Utterance | null, number>(utterances.map((one, i) => [one, i]));
    const slots = examples.flatMap(slotsOf).map((slot) => places.get(slot) ?? utterances.length);
    const cues = hostTensor('float32', examples.flatMap(speakerChanges), [examples.length, this.fitted.cues]);
    return { ...Object.fromEntries(entries), slots: hostTensor('int64', slots), cues };
  }

  #encode(scope: Scope, batch: GraphInputs, zeroed?: Modality): Branches {
    const { network, settings, features } = this.architecture;
    const streams = {} as Record<Modality, Stream>;
    for (const [modality, reader] of this.readers) {
      const own: GraphInputs = (name, type) => batch(`${modality}.${name}`, type);
      const sequence = reader.trace(scope.at(modality), own, layoutOf(own('lengths', INDICES)));
      const { usualLength } = this.fitted.channels[modality];
      streams[modality] = { ...sequence, usualLength, spectral: isSpectral(features.get(modality)) };
    }
    const circumstances = circumstancesOf(batch, this.fitted.speakers);
    const branches = network.encode(scope, streams, settings, circumstances);
    // A member of an average may not read the modality at all.
    if (!zeroed || !streams[zeroed]) return branches;
    if (zeroed in branches) return { ...branches, [zeroed]: mul(branches[zeroed], 0) };
    // The network fuses its modalities before any has a vector of its own, so the input is zeroed.
    const blank = { ...streams[zeroed], rows: mul(streams[zeroed].rows, 0) };
    return network.encode(scope, { ...streams, [zeroed]: blank }, settings, circumstances);
  }

  /** All slots share the encoder, and their vectors are joined in order. */
  #classify(scope: Scope, batch: GraphInputs, encoded: Branches): Tensor {
    const { network, settings } = this.architecture;
    const { classes, slots, cues } = this.fitted;
    const branches = mapValues(encoded, (vectors, name) => {
      if (vectors.shape?.length !== 2) {
        throw new InputError(
          `branch "${name}" of ${network.name} must be [utterances, width], not ${formatShape(vectors.shape ?? [])}`,
        );
      }
      if (this.architecture.window) return gather(vectors, batch('answered', INDICES));
      const joined = reshape(cues ? rowsOrZeros(vectors, batch('slots', INDICES)) : vectors, [
        -1,
        slots * staticDim(vectors, 1),
      ]);
      return cues ? concat([joined, batch('cues', { dtype: 'float32', shape: [null, cues] })], 1) : joined;
    });
    const classify = (at: Scope, x: Tensor): Tensor => head(at, x, classes.length, settings);
    if (network.combine) return network.combine(scope, branches, classify, settings);
    return logSoftmax(classify(scope.at('head'), concat(Object.values(branches), 1)));
  }

  /** Log-probabilities, [examples, classes]. */
  forward(scope: Scope, batch: GraphInputs, zeroed?: Modality): Tensor {
    return this.#classify(scope, batch, this.#encode(scope, batch, zeroed));
  }

  /** The task's loss, and the network's own. */
  loss(scope: Scope, batch: GraphInputs, options: LossOptions): Tensor {
    const { network, settings } = this.architecture;
    const branches = this.#encode(scope, batch);
    const logProbabilities = this.#classify(scope, batch, branches);
    const loss = this.task.loss(logProbabilities, batch, options);
    if (!network.loss) return loss;
    const made = { branches, logProbabilities, labels: batch('labels', INDICES) };
    const own = network.loss(scope, Object.assign(circumstancesOf(batch, this.fitted.speakers), made), settings);
    if (own?.shape?.length !== 0)
      throw new InputError(`the loss of ${network.name} must be a tensor of one number; reduce it with ops.mean`);
    return add(loss, own);
  }

  close(): void {
    for (const reader of this.readers.values()) reader.close();
  }
}
