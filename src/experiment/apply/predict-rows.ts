// The findings as a table.
import type { Example } from '../../corpora/types.ts';
import { scoreColumn } from '../../learning/tasks/answers.ts';
import { rounded } from '../../results/predictions.ts';
import { TRANSCRIBED_BY } from '../../speech/align/align.ts';
import { backgroundOf } from '../../speech/page/classes.ts';
import type { WeighedWord } from './explain.ts';
import type { Finding, ItemFinding, PairFinding, SpanFinding } from './predict-findings.ts';
import type { Items } from './predict-inputs.ts';
import type { FoundSpan, SpanWord } from './spans.ts';

type Cells = Record<string, string | number | null>;

/** `id`, `text`, `prediction`, and a probability `score_CLASS` for each class. A span has one `score`, and its `words`. */
export type Labelled = Cells & { readonly words?: readonly Pick<SpanWord, 'text' | 'start' | 'end' | 'score'>[] };

/** The header of a table in which no span was found. */
export const SPAN_COLUMNS = ['id', 'start', 'end', 'speaker', 'text', 'prediction', 'score'] as const;

const JOINER = ' | ';

/** Such as "should +0.31, think -0.04": all the words whose weight shows at two decimals, the heaviest first. */
function listed(words: readonly WeighedWord[]): string {
  return words
    .filter(({ weight }) => Math.abs(weight) >= 0.005)
    .sort((a, b) => b.weight - a.weight)
    .map(({ text, weight }) => `${text} ${weight > 0 ? '+' : ''}${weight.toFixed(2)}`)
    .join(', ');
}

function textCells({ utterances: [first, second] }: Example): Cells {
  return { text: first.text, ...(second && { text_b: second.text }) };
}

function answerCells(finding: ItemFinding | PairFinding, { utterances }: Example, index: number): Cells {
  const { classes, names, answers, explanations } = finding;
  const answer = answers[index];
  const scores = classes.map((name, k) => [
    scoreColumn(name),
    answer?.scores.length ? rounded(answer.scores[k]) : null,
  ]);
  const explained = utterances.map((_, side) => [
    side ? 'explanation_b' : 'explanation',
    listed(explanations?.[index]?.[side] ?? []),
  ]);
  return {
    prediction: names[answer?.label ?? -1] ?? null,
    ...Object.fromEntries([...scores, ...(explanations ? explained : [])]),
  };
}

function creditOf({ alignment }: Items): Cells {
  return alignment?.transcription ? { [TRANSCRIBED_BY]: alignment.transcription.model } : {};
}

function pairRows(input: Items, finding: PairFinding): Labelled[] {
  return finding.pairs.map((pair, i) => {
    const [id_a, id_b] = pair.members.map((member) => input.items[member].id);
    return { id: pair.id, id_a, id_b, ...creditOf(input), ...textCells(pair), ...answerCells(finding, pair, i) };
  });
}

function nameOfType({ classes, names }: SpanFinding, { type }: FoundSpan): string {
  return names[classes.indexOf(type)];
}

function spanRows(input: Items, finding: SpanFinding): Labelled[] {
  return finding.spans.map((span, i) => {
    const { start, end, speaker, text, score } = span;
    const row: Cells = {
      id: String(i + 1),
      start,
      end,
      speaker,
      ...creditOf(input),
      text,
      prediction: nameOfType(finding, span),
      score,
    };
    return Object.assign(row, {
      words: span.words.map(({ text, start, end, score }) => ({ text, start, end, score })),
    });
  });
}

/** What a run adds to each item's row, beside other runs. A relation is in the later sentence's row, a span in its first's. */
function cellsBeside({ items }: Items, finding: Finding): (index: number) => Cells {
  if (finding.kind === 'items') return (index) => answerCells(finding, items[index], index);
  if (finding.kind === 'spans') {
    const spans = Map.groupBy(finding.spans, ({ words }) => words[0].sentence);
    const written = (span: FoundSpan): string => `${nameOfType(finding, span)}: ${span.text}`;
    return (index) => ({ spans: (spans.get(index) ?? []).map(written).join(JOINER) });
  }
  const unrelated = backgroundOf(finding.classes);
  const position = (item: number): number => items[item].utterances[0].place?.position ?? 0;
  const related = finding.pairs.flatMap(({ members }, i) => {
    const [earlier, later] = members.toSorted((a, b) => position(a) - position(b));
    const label = finding.answers[i]?.label ?? unrelated;
    return label === unrelated || !finding.names[label]
      ? []
      : { later, text: `${finding.names[label]}: ${items[earlier].id}` };
  });
  const relations = Map.groupBy(related, ({ later }) => later);
  return (index) => ({ relations: (relations.get(index) ?? []).map(({ text }) => text).join(JOINER) });
}

/** Alone, a run of pairs or spans has a row for each. Several runs share the items' rows, and prefix their columns. */
export function rowsOf(input: Items, findings: readonly Finding[]): Labelled[] {
  const [only] = findings.length === 1 ? findings : [];
  if (only?.kind === 'pairs') return pairRows(input, only);
  if (only?.kind === 'spans') return spanRows(input, only);
  const columns = findings.map((one) => ({ prefix: only ? '' : `${one.name}_`, cells: cellsBeside(input, one) }));
  return input.items.map((item, index) => {
    const added = columns.flatMap(({ prefix, cells }) =>
      Object.entries(cells(index)).map(([name, value]) => [prefix + name, value]),
    );
    return { id: item.id, ...item.details, ...textCells(item), ...Object.fromEntries(added) };
  });
}
