import { z } from 'zod';
import { unknownChoice } from '../base/errors.ts';
import type { Json } from '../base/hash.ts';
import { unique } from '../base/lists.ts';
import { listDatasets, PROTOCOLS, TASKS } from '../corpora/catalogue.ts';
import type { Model } from '../learning/learner.ts';
import { taggerOf } from '../learning/learners/tags.ts';
import { findModel, MODELS } from '../learning/models/registry.ts';
import { allFields, showValue } from './recipes/settings.ts';
import { loadSuite, suiteNames } from './recipes/suite.ts';

export type Listing = Record<string, string>[];

interface Use {
  readonly model: string;
  readonly input: string;
  /** Whether it holds only on span tasks. */
  readonly onSpans: boolean;
  readonly key: string;
  readonly field: z.ZodType;
  readonly value: string;
}

/** A setting, with its default in each model and input that has it. */
export interface Setting {
  readonly key: string;
  readonly meaning: string;
  /** Its values, where they are a few words. */
  readonly choices: readonly string[];
  readonly usual: string;
  /** Such as `linear with audio: 10`. */
  readonly exceptions: readonly string[];
  readonly models: readonly string[];
  readonly onlyOnSpans: boolean;
}

/** The models of `some`, each with its inputs where it has another default for others. */
function ownersOf(some: readonly Use[], all: readonly Use[]): string {
  const owners = Array.from(
    Map.groupBy(some, ({ model }) => model),
    ([model, own]) =>
      own.length < all.filter((use) => use.model === model && use.onSpans === own[0].onSpans).length
        ? `${model} with ${own.map(({ input }) => input).join(' or ')}`
        : model,
  );
  return `${owners.join(', ')}${some[0].onSpans ? ' on span tasks' : ''}`;
}

function usesOf(model: Model, onSpans: boolean): Use[] {
  return model.inputs.flatMap((input) => {
    const defaults = model.defaultsFor?.({ input });
    return Object.entries(allFields(model, input)).map(([key, field]) => ({
      ...{ key, field, input, onSpans, model: model.name },
      value: showValue(field.parse(defaults?.[key]) as Json),
    }));
  });
}

/** A model's own settings, and those that a span task adds or gives another default. */
function withSpanTasks(model: Model): Use[] {
  const own = usesOf(model, false);
  const isNew = ({ key, input, value }: Use): boolean =>
    !own.some((use) => use.key === key && use.input === input && use.value === value);
  return [...own, ...usesOf(taggerOf(model) ?? model, true).filter(isNew)];
}

export function settingsOf(models: readonly Model[]): Setting[] {
  const all = models.flatMap(withSpanTasks);
  return Array.from(
    Map.groupBy(all, ({ key }) => key),
    ([key, uses]) => {
      const onlyOnSpans = uses.every(({ onSpans }) => onSpans);
      const [usual, ...rest] = [...Map.groupBy(uses, ({ value, onSpans }) => `${onSpans} ${value}`).values()].sort(
        (a, b) => Number(a[0].onSpans) - Number(b[0].onSpans) || b.length - a.length,
      );
      const exceptions = rest.map((some) => `${ownersOf(some, uses)}: ${some[0].value}`);
      const models = unique(uses.map(({ model }) => model));
      const { field, value } = usual[0];
      const choices = (z.toJSONSchema(field, { unrepresentable: 'any' }).enum ?? []).map(String);
      return { key, meaning: field.description ?? '', choices, usual: value, exceptions, models, onlyOnSpans };
    },
  );
}

const TOPICS: Record<string, (models: readonly Model[]) => Promise<Listing>> = {
  datasets: async () =>
    (await listDatasets()).map(({ name, tasks, title = '' }) => ({
      name,
      tasks: tasks.map((task) => task.name).join(', '),
      title,
    })),
  tasks: async () => Object.entries(TASKS).map(([name, meaning]) => ({ name, meaning })),
  protocols: async () => Object.entries(PROTOCOLS).map(([name, meaning]) => ({ name, meaning })),
  models: async (models) => models.map(({ name, inputs, summary }) => ({ name, inputs: inputs.join(', '), summary })),
  suites: async () =>
    (await Promise.all(suiteNames().map(loadSuite))).map(({ name, entries, summary }) => ({
      name,
      recipes: `${entries.length}`,
      summary,
    })),
  settings: async (models) =>
    settingsOf(models).map(({ key, usual, meaning, choices, exceptions }) => ({
      key,
      default: usual,
      meaning: exceptions.length ? `${meaning} (other defaults: ${exceptions.join('; ')})` : meaning,
      ...(choices.length && { choices: choices.join(', ') }),
    })),
};

export function isTopic(name: string): boolean {
  return Object.hasOwn(TOPICS, name);
}

/** What there is to choose from, by topic. With `model`, only those models and their settings. */
export async function list(topic?: string, model: string | readonly string[] = []): Promise<Record<string, Listing>> {
  if (topic && !isTopic(topic)) throw unknownChoice('topic', topic, Object.keys(TOPICS));
  const named = await Promise.all(unique([model].flat()).map(findModel));
  const models = named.length ? named : MODELS;
  const topics = topic ? [topic] : named.length ? ['models', 'settings'] : Object.keys(TOPICS);
  return Object.fromEntries(await Promise.all(topics.map(async (name) => [name, await TOPICS[name](models)])));
}
