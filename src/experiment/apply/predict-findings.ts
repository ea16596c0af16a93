// What each run finds in the input, before that becomes a table or a page.
import { InputError, unknownChoice } from '../../base/errors.ts';
import { memoised, range, unique } from '../../base/lists.ts';
import { note } from '../../base/log.ts';
import { areWords, typeName } from '../../corpora/tags.ts';
import { type Example, modalitiesOf } from '../../corpora/types.ts';
import type { Compute } from '../../engine/runtime/device.ts';
import { needsRecordings } from '../../features/source.ts';
import { isFeatureFile } from '../../features/supplied.ts';
import type { Prediction } from '../../learning/learner.ts';
import { type Explanation, explain } from './explain.ts';
import { MOST_NEARBY, type NearbyPair, nearbyPairs, type PairingOptions } from './nearby.ts';
import type { Items } from './predict-inputs.ts';
import { type FoundSpan, findSpans } from './spans.ts';
import { checkReadable, type TrainedRun } from './trained.ts';

export interface FindingOptions extends PairingOptions {
  /** The runs' classes mapped to the names or numbers to answer with. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Whether to weigh each word of an example, by leaving it out. */
  readonly explain?: boolean;
}

interface Finder {
  readonly run: TrainedRun;
  /** Tells the run from the others: its task, or failing that its recipe. */
  readonly name: string;
  /** The run's classes, or its types of span. */
  readonly classes: readonly string[];
  /** What to answer for each of them. */
  readonly names: readonly string[];
}

export interface Answered {
  /** One for each example. A model that listens has none for a sentence that is not in the recording. */
  readonly answers: readonly (Prediction | undefined)[];
  readonly explanations?: readonly (Explanation | undefined)[];
}

export type ItemFinding = Finder & Answered & { readonly kind: 'items' };
export type PairFinding = Finder & Answered & { readonly kind: 'pairs'; readonly pairs: readonly NearbyPair[] };
/** A word's `sentence` is an index into the items. */
export type SpanFinding = Finder & { readonly kind: 'spans'; readonly spans: readonly FoundSpan[] };
export type Finding = ItemFinding | PairFinding | SpanFinding;

function typesOf({ description: { cell } }: TrainedRun): string[] {
  return cell.tagging ? range(cell.classes.length >> 1).map((type) => typeName(cell.classes, type)) : [];
}

function canBeExplained({ recipe, description: { cell } }: TrainedRun): boolean {
  const readsFile = isFeatureFile(String(cell.settings.text_features ?? ''));
  return modalitiesOf(recipe.input).includes('text') && !cell.tagging && !readsFile;
}

/** Refuses what is wrong whatever the input, before hours go into transcribing it. */
export function checkOptions(runs: readonly TrainedRun[], options: FindingOptions): void {
  const known = unique(runs.flatMap((run) => [...run.description.cell.classes, ...typesOf(run)]));
  const stranger = Object.keys(options.labels ?? {}).find((name) => !known.includes(name));
  if (stranger !== undefined) throw unknownChoice('class before "=" in --labels', stranger, known);
  if ((options.nearby ?? options.pairOrder) !== undefined && !runs.some(({ pairs }) => pairs))
    throw new InputError('--nearby and --pair-order are for a run that labels pairs; add one, or leave them out');
  if ((options.nearby ?? 0) > MOST_NEARBY) throw new InputError(`--nearby is over the limit of ${MOST_NEARBY}`);
  if (options.explain && !runs.some(canBeExplained))
    throw new InputError('--explain leaves out words, so it needs a run that reads the text of sentences or pairs');
}

function namesOf(runs: readonly TrainedRun[]): string[] {
  const cells = runs.map(({ description }) => description.cell);
  const names = cells.map(({ task, recipe }) => (cells.filter((one) => one.task === task).length > 1 ? recipe : task));
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name}-${i + 1}`));
}

/** Checks that the run can read the examples, and gives the work of answering them. */
function answering(
  run: TrainedRun,
  examples: readonly Example[],
  { items, source }: Items,
  explains: boolean | undefined,
): (compute: Compute) => Promise<Answered> {
  const unheard = needsRecordings(run.learner) ? items.filter(({ details }) => details?.status === 'missing') : [];
  const absent = new Set(unheard.flatMap(({ utterances }) => utterances));
  const heard = examples.filter(({ utterances }) => !utterances.some((one) => absent.has(one)));
  if (absent.size) note(`sentences without a prediction, since they are not in the recording: ${absent.size}`);
  checkReadable(run, heard, source);
  const places = new Map(heard.map((example, i) => [example, i]));
  const spread = <T>(values: readonly T[]): (T | undefined)[] => examples.map((one) => values[places.get(one) ?? -1]);
  return async ({ device, threads }) => {
    const predictor = await run.load(device, threads);
    const answers = await predictor.predict(heard);
    const explanations = explains && canBeExplained(run) ? await explain(predictor, heard, answers) : undefined;
    return { answers: spread(answers), explanations: explanations && spread(explanations) };
  };
}

/** The sentences of a debate are one speech, in which a span may run on. Any other text stands alone. */
async function spansOf(run: TrainedRun, { items, source, alignment }: Items, compute: Compute): Promise<FoundSpan[]> {
  const utterances = items.map((item) => item.utterances[0]);
  const load = memoised(() => run.load(compute.device, compute.threads));
  const speeches = Map.groupBy(range(items.length), (i) => utterances[i].place?.document ?? items[i].group ?? i);
  const found: FoundSpan[] = [];
  for (const members of speeches.values()) {
    if (speeches.size > 1 && !members.some((i) => /[\p{L}\p{N}]/u.test(utterances[i].text))) continue;
    members.sort((a, b) => (utterances[a].place?.position ?? a) - (utterances[b].place?.position ?? b));
    const sentences = members.map((i) => ({
      ...utterances[i],
      words: alignment?.sentences[i].words.map((word) => ({ ...word, text: word.text.normalize() })),
    }));
    for (const span of await findSpans({ ...run, load }, sentences, { compute, source, recording: alignment?.audio }))
      found.push({ ...span, words: span.words.map((word) => ({ ...word, sentence: members[word.sentence] })) });
  }
  return found;
}

async function workOf(
  run: TrainedRun,
  name: string,
  input: Items,
  options: FindingOptions,
  isAlone: boolean,
): Promise<(compute: Compute) => Promise<Finding>> {
  const { items, source } = input;
  const renamed = new Map(Object.entries(options.labels ?? {}));
  const finder = (classes: readonly string[]): Finder => {
    return { run, name, classes, names: classes.map((one) => renamed.get(one) ?? one) };
  };
  const { classes, tagging } = run.description.cell;
  const areSentences = !areWords(items) && items[0].utterances.length === 1;
  if (tagging && areSentences)
    return async (compute) => ({ ...finder(typesOf(run)), kind: 'spans', spans: await spansOf(run, input, compute) });
  if (run.pairs && areSentences) {
    const pairs = await nearbyPairs(run, items, options, source);
    // Beside other runs, a pair has no row that could hold its explanation.
    const answer = answering(run, pairs, input, options.explain && isAlone);
    return async (compute) => ({ ...finder(classes), kind: 'pairs', pairs, ...(await answer(compute)) });
  }
  const answer = answering(run, items, input, options.explain);
  return async (compute) => ({ ...finder(classes), kind: 'items', ...(await answer(compute)) });
}

/** No model starts before the others have accepted the input. */
export async function applyRuns(
  runs: readonly TrainedRun[],
  input: Items,
  options: FindingOptions,
  compute: () => Promise<Compute>,
): Promise<Finding[]> {
  const works = [];
  for (const [i, name] of namesOf(runs).entries())
    works.push(await workOf(runs[i], name, input, options, runs.length === 1));
  const findings: Finding[] = [];
  for (const work of works) findings.push(await work(await compute()));
  return findings;
}
