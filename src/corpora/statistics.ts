import { total, unique } from '../base/lists.ts';
import { withAudio } from './presence.ts';
import { wordKeys } from './repeats.ts';
import { areWords } from './tags.ts';
import { type Benchmark, type Example, type Fold, PARTS, type Part, type Utterance } from './types.ts';

const IDS_SHOWN = 3;

/** How many examples have some property, and the first few of them. */
export interface Occurrences {
  readonly examples: number;
  readonly ids: readonly string[];
}

export interface Spread {
  readonly least: number;
  readonly median: number;
  readonly percentile_95: number;
  readonly most: number;
  readonly total: number;
}

/** How far a held-out part repeats training, summed over folds. `null` where the corpus does not say. */
export interface Overlap {
  readonly examples: number;
  readonly same_input: Occurrences;
  /** For pairs: either of the two is in a training pair. */
  readonly same_utterance: Occurrences | null;
  readonly same_speaker: Occurrences | null;
  readonly same_group: Occurrences | null;
}

export interface Statistics {
  readonly examples: number;
  readonly groups: number;
  readonly speakers: number;
  readonly splits: readonly { fold: string; split: Part; examples: number; classes: number[]; unlabelled: number }[];
  readonly words: Spread | null;
  /** Of the utterances whose end time is given. */
  readonly seconds: Spread | null;
  readonly missing_audio: (Occurrences & { readonly remedy: string | null }) | null;
  /** Examples whose input also occurs with another label. */
  readonly conflicting_labels: Occurrences & { readonly inputs: number };
  readonly overlap: Readonly<Record<'validation' | 'test', Overlap>>;
}

export function finding(examples: readonly Example[]): Occurrences {
  return { examples: examples.length, ids: unique(examples.map(({ id }) => id)).slice(0, IDS_SHOWN) };
}

function spread(values: readonly number[]): Spread | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => sorted[Math.round(share * (sorted.length - 1))];
  return { least: at(0), median: at(0.5), percentile_95: at(0.95), most: at(1), total: total(sorted) };
}

/** Its text, or its clips where it has none. */
function contentOf({ text, spans }: Utterance): string {
  return text || spans.map(({ recording, start, end }) => `${recording} ${start} ${end}`).join('|');
}

function overlapIn(
  folds: readonly Fold[],
  keysOf: (example: Example) => (string | null)[],
): Record<'validation' | 'test', Occurrences> {
  const shared = folds.map((fold) => {
    const trained = new Set(fold.train.flatMap(keysOf));
    trained.delete(null);
    const repeats = (example: Example): boolean => keysOf(example).some((key) => trained.has(key));
    return { validation: fold.validation.filter(repeats), test: fold.test.filter(repeats) };
  });
  return {
    validation: finding(shared.flatMap(({ validation }) => validation)),
    test: finding(shared.flatMap(({ test }) => test)),
  };
}

function missingAudio({ examples, inputs }: Benchmark): Statistics['missing_audio'] {
  if (inputs === 'text') return null;
  const present = new Set(withAudio(examples));
  const missing = examples.filter((example) => !present.has(example));
  const [span] = missing.flatMap(({ utterances }) =>
    utterances.every(({ spans }) => spans.length > 0) ? utterances[0].spans : [],
  );
  return { ...finding(missing), remedy: span?.remedy ?? null };
}

export function statisticsOf(benchmark: Benchmark): Statistics {
  const { examples, folds, classes } = benchmark;
  const utterances = unique(examples.flatMap((example) => example.utterances));
  const groups = unique(examples.flatMap(({ group }) => group ?? [])).length;
  const speakers = unique(utterances.flatMap(({ speaker }) => speaker ?? [])).length;
  const timed = utterances.filter(({ spans }) => spans.length > 0 && spans.every(({ end }) => end !== null));
  const keyOf = areWords(examples) ? wordKeys() : contentOf;
  const inputOf = (example: Example): string => example.utterances.map(keyOf).join('\0');
  const labelled = examples.filter(({ label }) => label !== null);
  const conflicts = [...Map.groupBy(labelled, inputOf).values()].filter((same) =>
    same.some(({ label }) => label !== same[0].label),
  );

  const input = overlapIn(folds, (example) => [inputOf(example)]);
  const utterance =
    examples[0].utterances.length > 1 ? overlapIn(folds, (example) => example.utterances.map(contentOf)) : null;
  const speaker = speakers > 0 ? overlapIn(folds, (example) => example.utterances.map((one) => one.speaker)) : null;
  const group = groups > 0 ? overlapIn(folds, (example) => [example.group]) : null;
  const overlap = (part: 'validation' | 'test'): Overlap => ({
    examples: total(folds.map((fold) => fold[part].length)),
    same_input: input[part],
    same_utterance: utterance?.[part] ?? null,
    same_speaker: speaker?.[part] ?? null,
    same_group: group?.[part] ?? null,
  });

  return {
    examples: examples.length,
    groups,
    speakers,
    splits: folds.flatMap((fold) =>
      PARTS.map((split) => {
        const byLabel = Map.groupBy<number | null, Example>(fold[split], ({ label }) => label);
        const count = (label: number | null): number => byLabel.get(label)?.length ?? 0;
        return {
          fold: fold.name,
          split,
          examples: fold[split].length,
          classes: classes.map((_, label) => count(label)),
          unlabelled: count(null),
        };
      }),
    ),
    words: benchmark.inputs === 'audio' ? null : spread(utterances.map(({ text }) => text.match(/\S+/g)?.length ?? 0)),
    seconds: spread(timed.map(({ spans }) => total(spans.map(({ start, end }) => (end as number) - start)))),
    missing_audio: missingAudio(benchmark),
    conflicting_labels: { ...finding(conflicts.flat()), inputs: conflicts.length },
    overlap: { validation: overlap('validation'), test: overlap('test') },
  };
}
