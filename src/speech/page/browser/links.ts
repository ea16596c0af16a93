import type { PairLayer } from '../data.ts';
import { chipOf } from './chip.ts';
import { element } from './dom.ts';
import type { Labels } from './labels.ts';
import { isExcluded, pairLabels, sentences, stampOf, toneOf, view } from './state.ts';

const QUOTED_CHARACTERS = 160;

/** A pair, read as the later sentence's answer to the earlier. */
interface Link {
  readonly labels: Labels<PairLayer>;
  readonly index: number;
  readonly earlier: number;
  readonly later: number;
}

export function linkOf(labels: Labels<PairLayer>, index: number): Link {
  const [earlier, later] = labels.layer.pairs[index].toSorted(
    (a, b) => (sentences[a].position ?? a) - (sentences[b].position ?? b),
  );
  return { labels, index, earlier, later };
}

const links = pairLabels.flatMap((labels) => labels.layer.pairs.map((_, index) => linkOf(labels, index)));
const [outgoing, incoming] = [Map.groupBy(links, ({ later }) => later), Map.groupBy(links, ({ earlier }) => earlier)];

function isShown({ labels, index }: Link): boolean {
  const isSure = labels.isChecked(index) || (labels.confidenceOf(index) ?? 1) >= view.leastConfidence;
  return isSure && labels.labelOf(index) !== null && !isExcluded(labels.layer, labels.labelOf(index));
}

function jumpTo(sentence: number, text: string): HTMLElement {
  return element('a', { href: `#s${sentence}`, 'data-sentence': String(sentence), dir: 'auto' }, text);
}

/** The earlier sentences that this one supports or attacks. */
export function linksFrom(sentence: number): HTMLElement[] {
  return (outgoing.get(sentence) ?? []).filter(isShown).map(({ labels, index, earlier }) => {
    const quoted = `${stampOf(earlier)} ${sentences[earlier].text.slice(0, QUOTED_CHARACTERS)}`;
    return element('p', { class: 'link' }, chipOf(labels, index), jumpTo(earlier, quoted));
  });
}

/** The later sentences that support or attack this one. */
export function linksTo(sentence: number): HTMLElement[] {
  const related = (incoming.get(sentence) ?? []).filter(
    (link) => isShown(link) && link.labels.labelOf(link.index) !== link.labels.layer.background,
  );
  const byClass = Map.groupBy(related, ({ labels, index }) => `${labels.layer.name} ${labels.labelOf(index)}`);
  return Array.from(byClass.values(), (same) => {
    const [{ labels, index }] = same;
    const label = labels.labelOf(index) as number;
    const sources = same.flatMap(({ later }, i) => [i > 0 && ', ', jumpTo(later, stampOf(later))]);
    return element(
      'span',
      { class: `key ${toneOf(labels.layer, label)}` },
      `${labels.classes[label]} from `,
      ...sources,
    );
  });
}
