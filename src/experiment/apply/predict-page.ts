// The findings as a listening page.
import { basename } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { total, unique } from '../../base/lists.ts';
import { areWords } from '../../corpora/tags.ts';
import { rounded } from '../../results/predictions.ts';
import { pageOf } from '../../speech/align/formats/page.ts';
import { backgroundOf } from '../../speech/page/classes.ts';
import type { Layer, PageContent, PageSpan } from '../../speech/page/data.ts';
import type { Finding } from './predict-findings.ts';
import type { Items } from './predict-inputs.ts';
import type { FoundSpan } from './spans.ts';

export function checkShowable({ items, source }: Items): void {
  if (!areWords(items) && items[0].utterances.length === 1) return;
  throw new InputError(
    `a page shows sentences, and ${source} has ${areWords(items) ? 'words' : 'pairs'}; ` +
      'give a recording, a .txt or a table of sentences, or write a .csv',
  );
}

/** A span that runs on takes in the punctuation between its sentences. */
function piecesOf({ words }: FoundSpan, { items }: Items): PageSpan['pieces'] {
  return Array.from(
    Map.groupBy(words, ({ sentence }) => sentence),
    ([sentence, own]) => {
      const last = own[own.length - 1];
      const to = last === words.at(-1) ? last.offset + last.text.length : items[sentence].utterances[0].text.length;
      return { sentence, from: own[0] === words[0] ? own[0].offset : 0, to };
    },
  );
}

/** Classes that `--labels` gave one name become one. */
function layerOf(finding: Finding, input: Items): Layer {
  const { name, names, run } = finding;
  const classes = unique(names);
  const labelOf = (own: number): number => classes.indexOf(names[own]);
  const common = {
    name,
    model: `${run.recipe.name}, trained on ${basename(run.description.cell.dataset)}`,
    classes,
    background: finding.kind === 'spans' ? -1 : labelOf(backgroundOf(finding.classes)),
  };
  if (finding.kind === 'spans') {
    const spans = finding.spans.map((span) => {
      const { type, score, start } = span;
      return { label: labelOf(finding.classes.indexOf(type)), score, start, pieces: piecesOf(span, input) };
    });
    return { ...common, kind: 'spans', spans };
  }
  const answers = finding.answers.map((answer, i) => {
    const scores = answer?.scores ?? [];
    const words = finding.kind === 'items' ? finding.explanations?.[i]?.[0] : undefined;
    return {
      label: answer && answer.label in names ? labelOf(answer.label) : null,
      scores: scores.length ? classes.map((one) => rounded(total(scores.filter((_, k) => names[k] === one)))) : [],
      weights: words?.map(({ text, offset, weight }) => ({ from: offset, to: offset + text.length, weight })),
    };
  });
  if (finding.kind === 'items') return { ...common, kind: 'sentences', answers };
  return { ...common, kind: 'pairs', pairs: finding.pairs.map(({ members }) => members), answers };
}

function pageOfItems({ items, source }: Items): PageContent {
  const title = basename(source);
  const sentences = items.map(({ id, group, utterances: [{ text, speaker, spans, place }] }) => ({
    id,
    text,
    speaker,
    group: group ?? (place && title),
    position: place && place.position + 1,
    clips: spans,
    others: [],
  }));
  return { title, sentences, otherColumns: [], layers: [] };
}

export function contentOf(input: Items, findings: readonly Finding[]): PageContent {
  const page = input.alignment ? pageOf(input.alignment) : pageOfItems(input);
  return {
    ...page,
    // Spans and weights count their places in the text that the models read.
    sentences: page.sentences.map((sentence, i) => ({ ...sentence, text: input.items[i].utterances[0].text })),
    layers: [...page.layers.filter(({ classes }) => classes.length > 0), ...findings.map((one) => layerOf(one, input))],
  };
}
