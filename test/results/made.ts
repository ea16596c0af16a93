import { Random } from '../../src/base/random.ts';

export const CLASSES = ['other', 'claim'];

export function example(id, label, { group = null, speaker = null, text = `sentence ${id}` } = {}) {
  return { id, label, group, utterances: [{ id, text, speaker, spans: [], place: null }] };
}

/** Seeded examples spread evenly over debates, about 40% of them claims. */
export function examples(prefix, count, debates = 0) {
  const random = new Random('examples', prefix);
  return Array.from({ length: count }, (_, i) =>
    example(`${prefix}${i}`, Number(random.uniform() < 0.4), {
      group: debates ? `${prefix}-debate-${i % debates}` : null,
      speaker: ['Ada', 'Bo'][i % 2],
    }),
  );
}

export function cell(changes = {}) {
  return {
    dataset: 'toy',
    task: 'asd',
    protocol: 'official',
    classes: CLASSES,
    metric: { name: 'macro_f1' },
    pooled: false,
    folds: [{ name: 'split', repeat: 0 }],
    examples: 'e1',
    marks: [],
    recipe: changes.model ?? 'bilstm',
    model: 'bilstm',
    input: 'text',
    settings: {},
    changes: [],
    ablation: null,
    inputs: { text: 't1' },
    versions: { model: '1' },
    ...changes,
  };
}

export const FOLD = {
  name: 'split',
  repeat: 0,
  train: examples('train', 50),
  validation: examples('validation', 40, 2),
  test: examples('test', 240, 12),
};

/** A run whose answers are right with probability `skill`. */
export function finishedRun({ seed = 1, skill = 0.8, fold = FOLD, plannedSeeds = [seed], ...changes } = {}) {
  const description = { cell: cell(changes), seed, fold: fold.name };
  const { classes, recipe, input } = description.cell;
  const random = new Random('answers', recipe, input, seed, fold.name);
  const answer = ({ label: truth }) => {
    const label = random.uniform() < skill ? (truth ?? 0) : ((truth ?? 0) + 1) % classes.length;
    const confidence = 0.5 + random.uniform() / 2;
    return {
      label,
      scores: classes.map((_, k) => (k === label ? confidence : (1 - confidence) / (classes.length - 1))),
    };
  };
  return {
    description,
    request: { dataset: description.cell.dataset },
    fold,
    predictions: { test: fold.test.map(answer), validation: fold.validation.map(answer) },
    history: Array.from({ length: 20 }, (_, i) => i + 1).map((epoch) => ({
      epoch,
      train_loss: 1 / epoch,
      validation_loss: 1.2 / epoch,
      validation_score: skill - 0.1 / epoch,
    })),
    plannedSeeds,
    device: 'cpu',
    seconds: { fit: 1 },
  };
}
