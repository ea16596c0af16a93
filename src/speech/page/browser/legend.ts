// For each layer, its classes with their counts. They are the key to the colours, and filters too.
import type { Layer } from '../data.ts';
import { byId, element, percent } from './dom.ts';
import { applyFilters } from './filters.ts';
import type { Labels } from './labels.ts';
import { isExcluded, page, pairLabels, sentenceLabels, tell, titleOf, toneOf, view, when } from './state.ts';

function labelsOf(layer: Layer): Labels | undefined {
  return [...sentenceLabels, ...pairLabels].find((labels) => labels.layer === layer);
}

function classRow(layer: Layer, label: number | null, name: string): HTMLElement {
  const box = element('input', { type: 'checkbox' });
  box.checked = !isExcluded(layer, label);
  box.addEventListener('change', () => {
    view.excluded.get(layer)?.[box.checked ? 'delete' : 'add'](label);
    applyFilters();
  });
  const key = element('span', { class: `key ${toneOf(layer, label)}`, dir: 'auto' }, name);
  return element('label', { 'data-label': String(label) }, box, key, element('span', { class: 'count' }));
}

function showCounts(layer: Layer, list: HTMLElement): void {
  const labels = labelsOf(layer);
  const found = layer.kind === 'spans' ? layer.spans.map(({ label }) => label) : [];
  const groups = Map.groupBy(labels?.layer.answers.map((_, i) => labels.labelOf(i)) ?? found, String);
  for (const row of list.querySelectorAll('label')) {
    const count = groups.get(row.dataset.label ?? '')?.length ?? 0;
    row.children[2].textContent = labels || row.dataset.label !== 'null' ? count.toLocaleString('en') : '';
  }
}

function drawClasses(layer: Layer, list: HTMLElement): void {
  const rows = (labelsOf(layer) ?? layer).classes.map((name, label) => classRow(layer, label, name));
  if (layer.kind === 'spans') rows.push(classRow(layer, null, 'sentences without one'));
  else if (layer.kind === 'sentences' && layer.answers.some(({ label }) => label === null))
    rows.push(classRow(layer, null, 'no label'));
  list.replaceChildren(...rows);
  showCounts(layer, list);
}

function classAdder(labels: Labels): HTMLElement {
  const name = element('input', { type: 'text', placeholder: 'Add a label', 'aria-label': 'Add a label' });
  const form = element('form', {}, name, element('button', {}, 'Add'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (name.value.trim()) labels.classNamed(name.value.trim());
    name.value = '';
    tell('relabelled', null);
  });
  return form;
}

function mainChooser(labels: (typeof sentenceLabels)[number]): HTMLElement {
  const radio = element('input', { type: 'radio', name: 'main' });
  radio.checked = labels === view.main;
  radio.addEventListener('change', () => {
    view.main = labels;
    applyFilters();
  });
  return element('label', { class: 'main' }, radio, 'Colour and save by these');
}

function confidenceSlider(): HTMLElement {
  const slider = element('input', { type: 'range', max: '0.95', step: '0.05', value: String(view.leastConfidence) });
  const words = (): string => `Relations at least ${percent(view.leastConfidence)} likely`;
  const caption = element('span', {}, words());
  slider.addEventListener('input', () => {
    view.leastConfidence = slider.valueAsNumber;
    caption.textContent = words();
    applyFilters();
  });
  return element('label', { class: 'slider' }, caption, slider);
}

function legendOf(layer: Layer): HTMLElement {
  const labels = sentenceLabels.find((one) => one.layer === layer);
  const list = element('div', { class: 'classes' });
  drawClasses(layer, list);
  when('relabelled', () => drawClasses(layer, list));
  when('labelled', () => showCounts(layer, list));
  return element(
    'fieldset',
    {},
    element('legend', {}, titleOf(layer)),
    layer.model && element('p', {}, layer.model),
    list,
    layer === pairLabels[0]?.layer && confidenceSlider(),
    labels && !layer.model && classAdder(labels),
    labels && sentenceLabels.length > 1 && mainChooser(labels),
  );
}

export function startLegend(): void {
  byId('layers').append(...page.layers.map(legendOf));
}
