import { InputError } from '../../base/errors.ts';
import { total } from '../../base/lists.ts';
import { note } from '../../base/log.ts';
import { OUTSIDE, spansIn, tagOf, typeName } from '../../corpora/tags.ts';
import { isPunctuation, type WrittenWord, wordExamples, wordsIn } from '../../corpora/words.ts';
import { asWritten } from '../../corpora/writing.ts';
import type { Compute } from '../../engine/runtime/device.ts';
import { needsRecordings } from '../../features/source.ts';
import { readTagState } from '../../learning/learners/tags.ts';
import { predictorFolder } from '../../results/folder.ts';
import { rounded } from '../../results/predictions.ts';
import { checkReadable, type TrainedRun } from './trained.ts';

/** Part of a speech. A sentence of an alignment is one. */
export interface SpokenText {
  readonly text: string;
  readonly speaker?: string | null;
  /** Pieces of the text in order, with their seconds in the recording. */
  readonly words?: readonly { readonly text: string; readonly start: number; readonly end: number }[];
}

export interface SpanWord extends WrittenWord {
  /** An index into the sentences. `offset` counts from the start of this one. */
  readonly sentence: number;
  readonly start: number | null;
  readonly end: number | null;
  /** The probability that the word lies in a span of this type. `null` from a program that gives no scores. */
  readonly score: number | null;
}

export interface FoundSpan extends Pick<SpanWord, 'start' | 'end' | 'score'> {
  /** Such as `claim`, or `span` in a task without types. */
  readonly type: string;
  /** As the sentences have it, from its first word to its last. */
  readonly text: string;
  /** Of its first word. */
  readonly speaker: string | null;
  readonly words: readonly SpanWord[];
}

type PlacedWord = Omit<SpanWord, 'score'>;

/** A word lasts from the first to the last timed piece that it touches. */
function wordsOf({ text, words: pieces = [] }: SpokenText, sentence: number): PlacedWord[] {
  let cursor = 0;
  const located = pieces.flatMap(({ text: piece, start, end }) => {
    const from = text.indexOf(piece, cursor);
    if (from < 0) return [];
    cursor = from + piece.length;
    return { from, to: cursor, start, end };
  });
  let next = 0;
  return wordsIn(text).map((word) => {
    while (located[next]?.to <= word.offset) next++;
    let after = next;
    while (!isPunctuation(word.text) && located[after]?.from < word.offset + word.text.length) after++;
    const own = located.slice(next, after);
    return { ...word, sentence, start: own[0]?.start ?? null, end: own.at(-1)?.end ?? null };
  });
}

/** A model that listens cannot read a word that is not in the recording. */
function heardAmong(words: readonly PlacedWord[]): readonly PlacedWord[] {
  if (words.every(({ start }) => start === null)) return words;
  const heard = words.filter(({ text, start }) => start !== null || isPunctuation(text));
  if (heard.length < words.length)
    note(`words left out, since they are not in the recording: ${words.length - heard.length}`);
  return heard;
}

function spanOf(type: string, words: readonly SpanWord[], sentences: readonly SpokenText[]): FoundSpan {
  const parts = Array.from(
    Map.groupBy(words, ({ sentence }) => sentence),
    ([sentence, own], i) => {
      const last = own[own.length - 1];
      const end = last === words.at(-1) ? last.offset + last.text.length : undefined;
      return sentences[sentence].text.slice(i ? 0 : own[0].offset, end).trim();
    },
  );
  const timed = words.filter(({ start }) => start !== null);
  const scores = words.flatMap(({ score }) => score ?? []);
  return {
    type,
    text: parts.join(' '),
    speaker: sentences[words[0].sentence].speaker ?? null,
    start: timed[0]?.start ?? null,
    end: timed.at(-1)?.end ?? null,
    score: scores.length ? rounded(total(scores) / scores.length) : null,
    words,
  };
}

/**
 * The spans that a run of a span task finds in these sentences, which are read as one speech: a span may cross from one
 * to the next. The model sees each word as its training corpus would have written it. `source` names the input in errors.
 */
export async function findSpans(
  run: TrainedRun,
  sentences: readonly SpokenText[],
  { compute, recording = '', source = 'the input' }: { compute: Compute; recording?: string; source?: string },
): Promise<FoundSpan[]> {
  const { classes } = run.description.cell;
  const { writing } = await readTagState(predictorFolder(run.folder));
  const given = sentences.flatMap(wordsOf).filter(({ text }) => asWritten(text, writing));
  const written = needsRecordings(run.learner) ? heardAmong(given) : given;
  if (!written.length) throw new InputError(`${source} has no words; give a text to search`);
  const all = wordExamples(
    'speech',
    written.map(({ text, sentence, start, end }) => ({
      text: asWritten(text, writing),
      label: null,
      speaker: sentences[sentence].speaker,
      spans: start === null ? [] : [{ recording, start, end }],
    })),
  );
  checkReadable(run, all, source);
  const answers = await (await run.load(compute.device, compute.threads)).predict(all);
  const tags = answers.map(({ label }) => (label < classes.length ? label : OUTSIDE));
  return spansIn(tags).map(({ type, first, end }) => {
    const words = answers.slice(first, end).map(({ scores }, i) => ({
      ...written[first + i],
      score: scores.length ? rounded(scores[tagOf(type, true)] + scores[tagOf(type, false)]) : null,
    }));
    return spanOf(typeName(classes, type), words, sentences);
  });
}
