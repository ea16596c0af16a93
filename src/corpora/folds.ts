import { InputError } from '../base/errors.ts';
import { range, total, unique } from '../base/lists.ts';
import { Random } from '../base/random.ts';
import { checkFoldCount, type Protocol, type Unit } from './protocols.ts';
import { type ContentKey, contentKeys, joinRepeats } from './repeats.ts';
import { groupedPiles, stratifiedPiles } from './sampling.ts';
import { areWords } from './tags.ts';
import type { Example, Fold, FoldPlan, LabelledExample } from './types.ts';
import { firstWords } from './words.ts';

/** Folds never depend on a run's seed, so every cell of a table is scored on the same ones. */
export const PROTOCOL_SEED = 2024;
const VALIDATION_SHARE = 0.15;
/** A validation draw needs this many blocks to choose from. */
const FEWEST_BLOCKS = 4;

export function isLabelled(example: Example): example is LabelledExample {
  return example.label !== null;
}

/** A pair belongs to the speaker of its first utterance. */
function unitOf(example: Example, unit: Unit): string | null {
  return unit === 'group' ? example.group : example.utterances[0].speaker;
}

function unitsOf<T extends Example>(examples: readonly T[], unit: Unit): Map<string | null, T[]> {
  return Map.groupBy(examples, (example) => unitOf(example, unit));
}

/** Whole units, drawn without replacement. One is passed over if training would lose a class, or its larger half. */
function drawUnits(units: LabelledExample[][], random: Random): LabelledExample[] {
  const wanted = Math.max(1, Math.round(units.length * VALIDATION_SHARE));
  const classesOf = (members: LabelledExample[]): number[] => unique(members.map(({ label }) => label));
  const holders: number[] = [];
  for (const label of units.flatMap(classesOf)) holders[label] = (holders[label] ?? 0) + 1;
  const drawn: LabelledExample[][] = [];
  let room = total(units.map(({ length }) => length)) / 2;
  for (const members of random.shuffled(units)) {
    if (drawn.length === wanted) break;
    const classes = classesOf(members);
    if (members.length > room || classes.some((label) => holders[label] === 1)) continue;
    room -= members.length;
    for (const label of classes) holders[label]--;
    drawn.push(members);
  }
  return drawn.flat();
}

/** A share of each class, in whole blocks. A block stays in training if it has the last of a class. */
function drawShares(blocks: readonly LabelledExample[][], random: Random): LabelledExample[] {
  const drawn = new Set(
    [...Map.groupBy(blocks, ([{ label }]) => label).values()].flatMap((members) => {
      const wanted = Math.max(1, Math.round(members.length * VALIDATION_SHARE));
      return random.shuffled(members).slice(0, Math.min(wanted, members.length - 1));
    }),
  );
  const trained = new Set(blocks.flatMap((block) => (drawn.has(block) ? [] : block.map(({ label }) => label))));
  return [...drawn].filter((block) => block.every(({ label }) => trained.has(label))).flat();
}

function singly<T>(examples: readonly T[]): T[][] {
  return examples.map((example) => [example]);
}

/** Whole debates, or else the end of the words. Scattered words would each have their neighbours in training. */
function withValidationWords(fold: Omit<Fold, 'validation'>, random: Random): Fold {
  const drawn = drawUnits([...unitsOf(fold.train, 'group').values()], random);
  const kept = firstWords(fold.train, Math.floor(fold.train.length * (1 - VALIDATION_SHARE)));
  const validation = new Set(drawn.length ? drawn : fold.train.slice(kept.length));
  const train = fold.train.filter((word) => !validation.has(word));
  return { ...fold, train, validation: fold.train.filter((word) => validation.has(word)) };
}

/** Takes validation data out of training: whole units where that is possible, otherwise a share of each class. */
function withValidation(fold: Omit<Fold, 'validation'>, unit: Unit | null, keyOf: ContentKey): Fold {
  const random = new Random(PROTOCOL_SEED, 'validation', fold.name);
  if (areWords(fold.train)) return withValidationWords(fold, random);
  const apart = unit ? [...unitsOf(fold.train, unit).values()] : [];
  const units = joinRepeats(apart, keyOf, FEWEST_BLOCKS);
  let drawn = unit ? drawUnits(units, random) : [];
  // Units that each hold one class, such as speakers labelled by sex, may give a draw that cannot rank models.
  if (unit && unique(drawn.map(({ label }) => label)).length === 1) {
    const lacking = units.filter((members) => members.some(({ label }) => label !== drawn[0].label));
    drawn = drawn.concat(drawUnits(lacking, random));
  }
  // Joining may leave only the smallest units to be drawn.
  const fewest = units.length < apart.length ? (fold.train.length * VALIDATION_SHARE) / 3 : 1;
  if (drawn.length < fewest) drawn = drawShares(joinRepeats(singly(fold.train), keyOf, FEWEST_BLOCKS), random);
  const held = new Set(drawn.length ? drawn : drawShares(singly(fold.train), random));
  const train = fold.train.filter((example) => !held.has(example));
  return { ...fold, train, validation: fold.train.filter((example) => held.has(example)) };
}

/** Ids that `examples` lacks, because their audio is absent, are passed over. */
export async function plannedFolds(plans: readonly FoldPlan[], examples: readonly Example[]): Promise<Fold[]> {
  const byId = new Map(examples.map((example) => [example.id, example]));
  const find = (ids: readonly string[]): Example[] => ids.flatMap((id) => byId.get(id) ?? []);
  const timesTested = new Map<Example, number>();
  let repeat = 0;
  const given = plans.map((plan) => {
    const [train, validation] = [plan.train, plan.validation].map((ids) => find(ids).filter(isLabelled));
    const test = find(plan.test);
    if (plans.length > 1) {
      if (test.some((example) => timesTested.get(example) === repeat)) repeat++;
      for (const example of test) timesTested.set(example, repeat);
    }
    return { name: plan.name, repeat, train, validation, test };
  });
  if (given.every(({ validation }) => validation.length)) return given;
  const keyOf = await contentKeys(examples);
  return given.map((fold) =>
    fold.validation.length
      ? fold
      : withValidation(fold, fold.train.every(({ group }) => group !== null) ? 'group' : null, keyOf),
  );
}

function checkedUnits(
  examples: readonly LabelledExample[],
  unit: Unit,
  protocol: string,
  least: number,
): Map<string, LabelledExample[]> {
  const units = unitsOf(examples, unit);
  const [lacking] = units.get(null) ?? [];
  if (lacking)
    throw new InputError(`${protocol} needs a ${unit} for every example, and "${lacking.id}" has none; use kfold`);
  if (units.size < least) {
    throw new InputError(
      `${protocol} needs at least ${least} ${unit}s and there are ${units.size}; choose another --protocol`,
    );
  }
  return units as Map<string, LabelledExample[]>;
}

/** Whole units, or else a share of each class. Repeats stay together. */
function dealt(
  examples: readonly LabelledExample[],
  units: LabelledExample[][] | null,
  count: number,
  keyOf: ContentKey,
  repeat: number,
): LabelledExample[][] {
  const blocks = joinRepeats(units ?? singly(examples), keyOf, count);
  const random = new Random(PROTOCOL_SEED, 'folds', repeat);
  const isGrouped = units || blocks.length < examples.length;
  return isGrouped ? groupedPiles(blocks, count, random) : stratifiedPiles(examples, count, random);
}

/** Cross-validation over labelled examples. Repeats stay together, and each part keeps the corpus's order. */
export async function drawnFolds(
  protocol: Extract<Protocol, { unit: unknown }>,
  examples: readonly LabelledExample[],
): Promise<Fold[]> {
  const { unit } = protocol;
  const keyOf = await contentKeys(examples);
  const foldTesting = (pile: readonly LabelledExample[], name: string, repeat: number): Fold => {
    const tested = new Set(pile);
    const heldSpeakers = new Set(unit === 'speaker' ? pile.map((example) => unitOf(example, unit)) : []);
    // A held-out speaker must not be heard in training as the second of a pair, either.
    const train = examples.filter(
      (example) => !tested.has(example) && !example.utterances.some(({ speaker }) => heldSpeakers.has(speaker)),
    );
    return withValidation(
      { name, repeat, train, test: examples.filter((example) => tested.has(example)) },
      unit,
      keyOf,
    );
  };
  if (protocol.kind === 'leave-one-out') {
    const units = checkedUnits(examples, protocol.unit, protocol.name, 2);
    checkFoldCount(protocol.name, units.size);
    return [...units].map(([name, pile]) => foldTesting(pile, name, 0));
  }
  const { folds, repeats } = protocol;
  const units = unit && [...checkedUnits(examples, unit, protocol.name, folds).values()];
  if (examples.length < folds) throw new InputError(`${protocol.name} needs at least ${folds} labelled examples`);
  return range(repeats).flatMap((repeat) =>
    dealt(examples, units, folds, keyOf, repeat).map((pile, i) =>
      foldTesting(pile, String(repeat * folds + i), repeat),
    ),
  );
}

/** For cross-validation within training data. It keeps debates whole where there are enough, or else speakers. */
export async function innerPiles(examples: readonly LabelledExample[], count: number): Promise<LabelledExample[][]> {
  const divisions = (['group', 'speaker'] as const).map((unit) => unitsOf(examples, unit));
  const units = divisions.find((own) => own.size >= count && !own.has(null));
  const piles = dealt(examples, units ? [...units.values()] : null, count, await contentKeys(examples), 0);
  return piles.filter(({ length }) => length);
}
