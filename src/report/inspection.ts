import { Unavailable } from '../base/errors.ts';
import { note } from '../base/log.ts';
import { finding, type Occurrences, type Overlap, type Statistics, statisticsOf } from '../corpora/statistics.ts';
import type { Benchmark, Metric, Utterance } from '../corpora/types.ts';
import type { Compute } from '../engine/runtime/device.ts';
import { silentUtterances } from '../features/silence.ts';
import { ACCURACY, MACRO_F1, metricName, score } from '../learning/tasks/metrics.ts';
import { mean } from './statistics/evidence.ts';
import { counted, decimal, plainTable, type Table } from './table.ts';

const NEIGHBOURS = { both: 'the neighbours on both sides', past: 'only earlier neighbours', none: 'no neighbours' };

const FOLDS_SHOWN_WHOLE = 10;

export interface Inspection
  extends Statistics,
    Pick<Benchmark, 'dataset' | 'task' | 'protocol' | 'classes' | 'context' | 'marks'> {
  readonly metric: string;
  /** For each metric, the one answer that scores best on the test examples. Empty when they have no labels. */
  readonly constant_answers: readonly { metric: string; answer: string; score: number }[];
  /** The examples with a clip that holds no sound. Absent unless the recordings were listened to. */
  readonly silent_audio?: Occurrences & { readonly clips: number };
}

function constantAnswers({ folds, pooled, classes, metric }: Benchmark): Inspection['constant_answers'] {
  const scoredTogether = [...Map.groupBy(folds, (fold) => (pooled ? fold.repeat : fold)).values()]
    .map((members) => members.flatMap(({ test }) => test.flatMap(({ label }) => label ?? [])))
    .filter((labels) => labels.length > 0);
  if (scoredTogether.length === 0) return [];
  const metrics = new Map<string, Metric>([metric, MACRO_F1, ACCURACY].map((one) => [metricName(one), one]));
  return [...metrics].map(([name, one]) => {
    const scores = classes.map((_, answer) =>
      mean(scoredTogether.map((labels) => score(one, classes, labels, new Int32Array(labels.length).fill(answer)))),
    );
    const best = Math.max(...scores);
    return { metric: name, answer: classes[scores.indexOf(best)], score: best };
  });
}

/** What to know of a benchmark before trusting a score on it. */
export function inspect(benchmark: Benchmark): Inspection {
  const { dataset, task, protocol, classes, context, marks, metric } = benchmark;
  const description = { dataset, task, protocol, classes, context, marks, metric: metricName(metric) };
  return { ...description, ...statisticsOf(benchmark), constant_answers: constantAnswers(benchmark) };
}

/** `inspect`, and a count of silent clips, for which the recordings on this machine are decoded once. */
export async function inspectWithAudio(benchmark: Benchmark, compute: Compute): Promise<Inspection> {
  const { examples, inputs } = benchmark;
  if (inputs === 'text') return inspect(benchmark);
  const spoken = examples.flatMap(({ utterances }) => utterances);
  let silent: Set<Utterance>;
  try {
    silent = new Set(await silentUtterances(spoken, compute));
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    note(`silent clips are not counted: ${error.message}`);
    return inspect(benchmark);
  }
  const affected = examples.filter(({ utterances }) => utterances.some((utterance) => silent.has(utterance)));
  return { ...inspect(benchmark), silent_audio: { ...finding(affected), clips: silent.size } };
}

const whole = (count: number): string => count.toLocaleString('en');
const suchAs = ({ ids }: Occurrences): string => (ids.length > 0 ? ` (such as ${ids.join(', ')})` : '');

function sizesTable(inspection: Inspection): Table {
  const {
    dataset,
    task,
    protocol,
    classes,
    marks,
    splits,
    missing_audio: missing,
    silent_audio: silent,
    conflicting_labels: conflicts,
  } = inspection;
  const folds = new Set(splits.map(({ fold }) => fold)).size;
  const shown = folds > FOLDS_SHOWN_WHOLE ? splits.filter(({ split }) => split === 'test') : splits;
  const hasUnlabelled = splits.some(({ unlabelled }) => unlabelled > 0);
  const rows = shown.map(({ fold, split, examples, classes: counts, unlabelled }) => [
    ...(folds > 1 ? [fold] : []),
    split,
    ...[examples, ...counts, ...(hasUnlabelled ? [unlabelled] : [])].map(whole),
  ]);
  const header = [
    ...(folds > 1 ? ['fold'] : []),
    'split',
    'examples',
    ...classes,
    ...(hasUnlabelled ? ['unlabelled'] : []),
  ];
  const sizes = [
    counted(inspection.examples, 'example'),
    counted(inspection.groups, 'group'),
    counted(inspection.speakers, 'speaker'),
  ];
  const notes = [
    `${sizes.join(', ')}. A group is a debate or a document.`,
    `With --set context, a model may read ${NEIGHBOURS[inspection.context]}.`,
    ...(shown === splits ? [] : ['--format json also gives the training and validation parts.']),
    conflicts.inputs
      ? `Conflicting labels: ${counted(conflicts.inputs, 'input')} in ${counted(conflicts.examples, 'example')}${suchAs(conflicts)}.`
      : 'No two examples have the same input and different labels.',
    ...(missing
      ? [
          `Missing audio: ${counted(missing.examples, 'example')}${suchAs(missing)}${missing.remedy ? `; ${missing.remedy}` : ''}.`,
        ]
      : []),
    ...(silent?.clips
      ? [`Silent audio: ${counted(silent.clips, 'clip')} in ${counted(silent.examples, 'example')}${suchAs(silent)}.`]
      : []),
  ];
  return plainTable(
    `${dataset} ${task}, ${protocol}${marks.map((mark) => ` [${mark}]`).join('')}`,
    header,
    rows,
    notes,
  );
}

function lengthsTable({ words, seconds }: Inspection): Table {
  const rows = Object.entries({ words, seconds }).flatMap(([unit, spread]) => {
    const digits = { maximumFractionDigits: 2 };
    return spread ? [[unit, ...Object.values(spread).map((value) => value.toLocaleString('en', digits))]] : [];
  });
  return plainTable('Length of an utterance', ['in', 'least', 'median', '95%', 'most', 'total'], rows);
}

function overlapTable({ overlap: { validation, test } }: Inspection): Table {
  const kinds = {
    same_input: 'a duplicate',
    same_utterance: 'one of the pair',
    same_speaker: 'the speaker',
    same_group: 'the group',
  };
  const rows = Object.entries(kinds).flatMap(([key, name]) => {
    const share = (part: Overlap): string[] => {
      const found = part[key as keyof typeof kinds];
      return found ? [`${whole(found.examples)} (${((100 * found.examples) / part.examples).toFixed(1)}%)`] : [];
    };
    return share(test).length > 0 ? [[name, ...share(validation), ...share(test)]] : [];
  });
  const notes = [
    ...(test.same_input.examples > 0
      ? [`Test examples with a duplicate in training${suchAs(test.same_input)} flatter every score.`]
      : []),
    ...(test.same_speaker?.examples || test.same_group?.examples
      ? ['A score on known speakers or groups may not hold for new ones.']
      : []),
  ];
  return plainTable('Held-out examples that training also holds', ['in training', 'validation', 'test'], rows, notes);
}

export function inspectionTables(inspection: Inspection): Table[] {
  const answers = inspection.constant_answers.map(({ metric, answer, score }) => [metric, decimal(score), answer]);
  const constant = plainTable('Best constant answer on the test examples', ['metric', 'score', 'answer'], answers);
  const tables = [sizesTable(inspection), lengthsTable(inspection), overlapTable(inspection), constant];
  return tables.filter(({ sections }) => sections[0].rows.length > 0);
}
