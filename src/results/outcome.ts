import { neighbours } from '../corpora/documents.ts';
import { overlapOf } from '../corpora/repeats.ts';
import { byStretch, OUTSIDE } from '../corpora/tags.ts';
import type { Example, Fold, Utterance } from '../corpora/types.ts';
import { ACCURACY, MACRO_F1, measure } from '../learning/tasks/metrics.ts';
import type { Prediction } from '../learning/tasks/prediction.ts';
import { addSpanCounts, countSpans, type SpanCounts } from '../learning/tasks/span-metrics.ts';
import { type Confusion, compact, noAnswer, Tally } from '../learning/tasks/tally.ts';
import type { CellDescription } from './description.ts';
import type { Outcome, Split } from './schema.ts';

/** With fewer debates than this, intervals treat an example as the unit. */
export const SEVERAL_DEBATES = 3;

const ERRORS_KEPT = 10;
const WORDS_SHOWN = 8;
const CHARACTERS_KEPT = 400;

interface Answer {
  readonly example: Example;
  readonly label: number;
  readonly prediction: number;
  /** The score of the predicted class; an outside system may give none. */
  readonly confidence: number | undefined;
}

function confusionIn(answers: readonly Answer[]): Confusion {
  return compact(answers.map(({ label, prediction }) => [label, prediction, 1]));
}

function confusionsBy(answers: readonly Answer[], nameOf: (example: Example) => string): [string, Confusion][] {
  return Array.from(
    Map.groupBy(answers, ({ example }) => nameOf(example)),
    ([name, some]) => [name, confusionIn(some)],
  );
}

function amongWords(word: Utterance): string {
  const { before, after } = neighbours(word, WORDS_SHOWN);
  return [...before, { text: `[${word.text}]` }, ...after].map(({ text }) => text).join(' ');
}

function spanCounts(answers: readonly Answer[], classes: readonly string[]): SpanCounts {
  const words = answers.map(({ example }) => example);
  const counts = byStretch(words, answers).map((stretch) =>
    countSpans(
      stretch.map(({ label }) => label),
      stretch.map(({ prediction }) => (prediction === noAnswer(classes) ? OUTSIDE : prediction)),
    ),
  );
  return addSpanCounts(counts);
}

function excerpt({ utterances, isWord }: Example): string {
  const text = isWord ? amongWords(utterances[0]) : utterances.map((utterance) => utterance.text).join(' → ');
  return text.length > CHARACTERS_KEPT ? `${text.slice(0, CHARACTERS_KEPT).replace(/\p{Cs}$/u, '')}…` : text;
}

function confidentErrors(answers: readonly Answer[]): Outcome['errors'] {
  return answers
    .flatMap(({ confidence, ...answer }) =>
      confidence === undefined || answer.label === answer.prediction ? [] : [{ ...answer, confidence }],
    )
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, ERRORS_KEPT)
    .map(({ example, ...answer }) => ({ id: example.id, text: excerpt(example), ...answer }));
}

function outcomeOf(
  { classes, metric, tagging }: CellDescription,
  examples: readonly Example[],
  predictions: readonly Prediction[],
  met: ReadonlySet<Example> = new Set(),
): Outcome {
  const answers = examples.flatMap((example, i): Answer[] => {
    const { label: prediction, scores } = predictions[i];
    return example.label === null
      ? []
      : [{ example, label: example.label, prediction, confidence: scores[prediction] }];
  });
  const debates = confusionsBy(answers, ({ group }) => group ?? '');
  const tally = new Tally(
    classes,
    debates.flatMap(([, confusion]) => confusion),
  );
  const [headline, macro_f1, accuracy] = [metric, MACRO_F1, ACCURACY].map((each) => measure(each, tally));
  const units = debates.length < SEVERAL_DEBATES && !tagging ? answers : [];
  return {
    size: examples.length,
    scores: answers.length ? { headline, macro_f1, accuracy } : null,
    debates,
    speakers: confusionsBy(answers, ({ utterances }) => utterances[0].speaker ?? '').filter(([name]) => name),
    examples: units.map(({ example, label, prediction }) => [example.id, label, prediction]),
    overlap: confusionIn(answers.filter(({ example }) => met.has(example))),
    ...(tagging && { spans: spanCounts(answers, classes) }),
    errors: confidentErrors(answers),
  };
}

export async function outcomesOf(
  cell: CellDescription,
  fold: Fold,
  predictions: Readonly<Record<Split, readonly Prediction[]>>,
): Promise<Record<Split, Outcome>> {
  // A model from elsewhere never saw this fold's training data.
  const met = cell.origin ? undefined : await overlapOf(fold);
  const heard = new Set(fold.train.flatMap(({ utterances }) => utterances.flatMap(({ speaker }) => speaker || [])));
  const isKnown = ({ label, utterances }: Example): boolean => label !== null && heard.has(utterances[0].speaker ?? '');
  const outcome = (split: Split): Outcome => ({
    ...outcomeOf(cell, fold[split], predictions[split], met?.[split]),
    known_speakers: met && fold[split].filter(isKnown).length,
  });
  return { test: outcome('test'), validation: outcome('validation') };
}
