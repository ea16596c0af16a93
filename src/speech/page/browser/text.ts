import { unique } from '../../../base/lists.ts';
import type { Extent, PageSpan, SpanLayer } from '../data.ts';
import { element, percent } from './dom.ts';
import { isExcluded, sentences, spanLayers, toneOf, view } from './state.ts';

/** Smaller changes of probability are not marked. */
const LEAST_WEIGHT = 0.02;

interface Piece extends Extent {
  readonly layer: SpanLayer;
  readonly span: PageSpan;
  readonly sentence: number;
}

const piecesBySentence = Map.groupBy(
  spanLayers.flatMap((layer) => layer.spans.flatMap((span) => span.pieces.map((one) => ({ ...one, layer, span })))),
  ({ sentence }) => sentence,
);

export function piecesIn(sentence: number): readonly Piece[] {
  return piecesBySentence.get(sentence) ?? [];
}

/** The text between `from` and `to`, with the words that the main model's answer rests on marked. */
function weighted(sentence: number, { from, to }: Extent): (Node | string)[] {
  const { text } = sentences[sentence];
  const nodes: (Node | string)[] = [];
  let done = from;
  for (const { weight, ...word } of view.main?.layer.answers[sentence].weights ?? []) {
    if (word.from < from || word.to > to || Math.abs(weight) < LEAST_WEIGHT) continue;
    const title = `Without this word, the answer is ${Math.round(100 * Math.abs(weight))} points ${weight > 0 ? 'less' : 'more'} likely`;
    const marked = element(weight > 0 ? 'strong' : 'em', { title }, text.slice(word.from, word.to));
    marked.style.setProperty('--weight', String(Math.abs(weight)));
    nodes.push(text.slice(done, word.from), marked);
    done = word.to;
  }
  return [...nodes, text.slice(done, to)];
}

/** A span that goes on from the sentence before, or into the next, has no bracket on that side. */
function inSpan(content: (Node | string)[], piece: Piece, { from, to }: Extent): HTMLElement {
  const { layer, span, sentence } = piece;
  const opens = from === piece.from && sentence === span.pieces[0].sentence;
  const closes = to === piece.to && sentence === span.pieces.at(-1)?.sentence;
  const ending = closes ? span.score !== null && percent(span.score) : '…';
  const words = [spanLayers.length > 1 && layer.name, layer.classes[span.label], ending];
  const mark = element(
    'mark',
    { class: `${toneOf(layer, span.label)}${opens ? ' opens' : ''}${closes ? ' closes' : ''}` },
    ...content,
    to === piece.to && element('small', {}, ` ${words.filter(Boolean).join(' ')}`),
  );
  if (opens && span.start !== null) mark.dataset.start = String(span.start);
  return mark;
}

/** A sentence's text, cut wherever a span begins or ends, since those of several runs may overlap. */
export function textOf(sentence: number): (Node | string)[] {
  const pieces = piecesIn(sentence).filter(({ layer, span }) => !isExcluded(layer, span.label));
  const edges = pieces.flatMap(({ from, to }) => [from, to]);
  const cuts = unique([0, ...edges, sentences[sentence].text.length]).sort((a, b) => a - b);
  return cuts.slice(1).flatMap((to, i) => {
    const extent = { from: cuts[i], to };
    return pieces
      .filter((piece) => piece.from <= extent.from && to <= piece.to)
      .reduce((content, piece) => [inSpan(content, piece, extent)], weighted(sentence, extent));
  });
}
