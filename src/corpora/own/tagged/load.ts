import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, unknownChoice } from '../../../base/errors.ts';
import { memoised, unique } from '../../../base/lists.ts';
import { noteInput } from '../../../io/files/inputs.ts';
import { describeClasses } from '../../descriptions.ts';
import { OUTSIDE, parseTag, type Tag, tagClasses, tagFinder, tagOf } from '../../tags.ts';
import { type Corpus, emptyPlan, type Metric } from '../../types.ts';
import { type Word, wordExamples } from '../../words.ts';
import type { OwnManifest, OwnTask } from '../manifest.ts';
import { inputsOf } from '../rows.ts';
import { commonestSpellings, spellingKey } from '../spelling.ts';
import { lineError } from './conll.ts';
import { readerOf, type TaggedFile } from './files.ts';
import type { ReadOptions, TaggedDocument, TaggedWord } from './types.ts';

const MOST_TYPES = 100;
const MOST_WORDS = 2_000_000;
const LONGEST_WORD = 2000;
const MOST_FOLDS = 5;
const REMEDY = 'put the recording there, or name it in a line "# audio = PATH"';

/** The manifest's name for a type of span. One that it does not list keeps its own. */
function typeNames({ classes, ignore }: OwnTask): ReadOptions['nameOf'] {
  const names = new Map<string, string | null>([
    ...(classes ?? []).flatMap(({ name, labels }) => [name, ...labels].map((one) => [spellingKey(one), name] as const)),
    ...ignore.map((type) => [spellingKey(type), null] as const),
  ]);
  return memoised((type: string) => (names.has(spellingKey(type)) ? (names.get(spellingKey(type)) ?? null) : type));
}

async function readDocuments(
  files: readonly TaggedFile[],
  options: Pick<ReadOptions, 'columns' | 'nameOf'>,
): Promise<TaggedDocument[]> {
  const documents: TaggedDocument[] = [];
  let words = 0;
  for (const { path, part, isOneDocument } of files) {
    const read = await readerOf(path);
    for (const one of await read(path, { ...options, isOneDocument, mayLackTags: part === 'test' })) {
      documents.push({ ...one, part: part ?? one.part });
      words += one.words.length;
    }
    if (words > MOST_WORDS)
      throw new InputError(`${path} takes the corpus over the limit of 2 million words; divide it`);
  }
  return documents;
}

/** Splits that each number their own documents get a prefix, all but the test split, whose ids go out with predictions. */
function documentIds(documents: readonly TaggedDocument[]): string[] {
  const isDistinct = unique(documents.map(({ name }) => name)).length === documents.length;
  const ids = documents.map(({ name, part }) => (isDistinct || !part || part === 'test' ? name : `${part}-${name}`));
  const twins = [...Map.groupBy(ids.keys(), (i) => ids[i]).values()].find(({ length }) => length > 1);
  if (!twins) return ids;
  const { path, name } = documents[twins[1]];
  throw new InputError(`${path}: there is another document "${name}" in ${documents[twins[0]].path}; rename one`);
}

function tagIn({ path, part }: TaggedDocument, { tag, line, text }: TaggedWord): Tag | null {
  if (text.length > LONGEST_WORD)
    throw lineError(path, line, `the word is over the limit of ${LONGEST_WORD} characters`);
  const parsed = parseTag(tag);
  if (parsed || (!tag && part === 'test')) return parsed;
  const cause = tag ? `${JSON.stringify(tag.slice(0, 40))} is not a tag` : 'the word has no tag';
  throw lineError(path, line, `${cause}; write O, B-TYPE or I-TYPE, or name the column with --columns label=#N`);
}

/** The types that the manifest lists, or else those in the data, in an order that does not depend on the rows. */
function typesOf(source: string, { classes }: OwnTask, found: readonly string[]): string[] {
  if (classes) return classes.map(({ name }) => name);
  const types = unique(commonestSpellings(found).values()).sort((a, b) => (spellingKey(a) < spellingKey(b) ? -1 : 1));
  if (!types.length)
    throw new InputError(`${source} has no spans; mark some, or name the column of tags with --columns label=#N`);
  if (types.length <= MOST_TYPES) return types;
  const some = types.slice(0, 3).join(', ');
  throw new InputError(`${source} has ${types.length} types of span, such as ${some}; the limit is ${MOST_TYPES}`);
}

function metricOf(source: string, { metric }: OwnTask, classes: readonly string[]): Metric {
  if (metric.name !== 'f1') return metric;
  const find = tagFinder(classes);
  const named = metric.classes.map((name) => {
    const index = find(name);
    if (index === undefined) throw unknownChoice(`tag in the metric of ${source}`, name, classes);
    return classes[index];
  });
  return { name: 'f1', classes: unique(named) };
}

/** The one that the file names, or else a recording with the document's name. */
function recordingOf({ path, name, audio }: TaggedDocument, root = dirname(path)): string {
  const named = ['wav', 'flac', 'mp3', 'm4a', 'ogg', 'opus'].map((extension) => resolve(root, `${name}.${extension}`));
  const recording = audio ? resolve(root, audio.replaceAll('\\', '/')) : (named.find(existsSync) ?? named[0]);
  noteInput(recording);
  return recording;
}

/** Whatever the file's scheme, each span becomes a B and then Is. */
function labelsOf(
  document: TaggedDocument,
  tags: readonly (Tag | null)[],
  types: readonly string[],
  nameOf: ReadOptions['nameOf'],
): (number | null)[] {
  const indexOf = memoised((name: string) => types.map(spellingKey).indexOf(spellingKey(name)));
  return tags.map((tag, i) => {
    const name = tag?.type == null ? null : nameOf(tag.type);
    if (!tag || name === null) return tag && OUTSIDE;
    const [{ line, opensSentence, tag: written }, before, type] = [document.words[i], tags[i - 1], indexOf(name)];
    if (type < 0 || (!name && types.length > 1)) {
      const remedy = name ? 'correct it, or add it to classes or ignore' : 'give it one';
      const cause = `the tag "${written}" has none of the types (${types.filter(Boolean).join(', ')})`;
      throw lineError(document.path, line, `${cause}; ${remedy}`);
    }
    const isSameType = before?.type != null && spellingKey(before.type) === spellingKey(tag.type ?? '');
    return tagOf(type, tag.begins || !isSameType || before.ends || opensSentence === true);
  });
}

function protocolOf(documents: readonly TaggedDocument[]): string {
  const astray = documents.find(({ part }) => !part);
  if (!astray) return 'fixed-split';
  if (documents.some(({ part }) => part))
    throw new InputError(`${astray.path}: "${astray.name}" is in no split, though others are; put it in one`);
  return `group-kfold-${Math.max(2, Math.min(documents.length, MOST_FOLDS))}`;
}

/** A user's span corpus. Each document is a group. */
export async function buildTagged(
  manifest: OwnManifest,
  task: OwnTask,
  files: readonly TaggedFile[],
  given: ReadOptions['columns'],
): Promise<Corpus> {
  if (manifest.context && manifest.context !== 'both')
    throw new InputError(`${manifest.path}: a span task reads the words on both sides; remove context`);
  const nameOf = typeNames(task);
  const columns = { ...(!task.files && manifest.columns), ...(task.label && { label: task.label }), ...given };
  const documents = await readDocuments(files, { columns, nameOf });
  const tags = documents.map((document) => document.words.map((word) => tagIn(document, word)));
  const found = tags.flat().flatMap((tag) => (tag?.type == null ? [] : (nameOf(tag.type) ?? [])));
  const types = typesOf(manifest.path, task, found);
  const classes = tagClasses(types);
  const split = emptyPlan('0');
  const examples = documentIds(documents).flatMap((id, i) => {
    const [document, labels] = [documents[i], labelsOf(documents[i], tags[i], types, nameOf)];
    const recording = document.words.some(({ times }) => times) ? recordingOf(document, manifest.audioRoot) : '';
    const words = document.words.map(
      ({ text, speaker, times }, k): Word => ({
        text,
        speaker: speaker || null,
        spans: times && [{ recording, ...times, remedy: REMEDY }],
        label: labels[k],
      }),
    );
    const own = wordExamples(id, words);
    if (document.part) for (const word of own) split[document.part].push(word.id);
    return own;
  });
  const usual = protocolOf(documents);
  return {
    classes,
    descriptions: describeClasses(manifest.path, classes, task.descriptions),
    metric: metricOf(manifest.path, task, classes),
    inputs: inputsOf(examples),
    context: 'both',
    marks: [],
    examples,
    protocol: manifest.protocol ?? usual,
    split: usual === 'fixed-split' ? split : undefined,
  };
}
