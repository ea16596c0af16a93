import { z } from 'zod';
import { InputError } from '../base/errors.ts';
import { note } from '../base/log.ts';
import { isObject, readJson } from '../io/formats/json.ts';
import { readTable, rowError } from '../io/formats/table.ts';
import { partIn } from './own/rows.ts';
import { partNamed, plainNumber } from './own/spelling.ts';
import { checkFoldCount } from './protocols.ts';
import { type Example, emptyPlan, type FoldPlan, PARTS } from './types.ts';

const foldsSchema = z.record(z.string(), z.record(z.string(), z.array(z.union([z.string(), z.number()]))));

/** The folds in a JSON file of the papers' format, or `null` for a table, which is not one object or has an `id`. */
async function papersFolds(path: string): Promise<z.infer<typeof foldsSchema> | null> {
  if (!/\.json$/i.test(path)) return null;
  const [document, ...more] = await readJson(path);
  if (more.length > 0 || !isObject(document) || 'id' in document || 'data' in document) return null;
  const folds = foldsSchema.safeParse(document).data;
  if (folds) return folds;
  throw new InputError(
    `${path}: it has another shape; write {"fold_0": {"train": [...], "validation": [...], "test": [...]}}`,
  );
}

/** A number is a position among the examples, from 0; a string is an id. */
function plansOf(path: string, folds: z.infer<typeof foldsSchema>, examples: readonly Example[]): FoldPlan[] {
  const idOf = (item: string | number): string => {
    if (typeof item === 'string') return item;
    if (examples[item]) return examples[item].id;
    throw new InputError(`${path}: there is no position ${item} among ${examples.length} examples; put ids in quotes`);
  };
  return Object.entries(folds).map(([name, lists]) => {
    const plan = emptyPlan(name.replace(/^fold_(?=.)/, ''));
    for (const [key, items] of Object.entries(lists)) {
      const part = partNamed(key);
      if (!part) throw new InputError(`${path}: unknown split "${key}"; choose from: ${PARTS.join(', ')}`);
      plan[part] = plan[part].concat(items.map(idOf));
    }
    return plan;
  });
}

/** `id,fold,split` lists every part of every fold. `id,fold` says where each id is tested; `id,split` is one fold. */
async function readTableFolds(path: string): Promise<FoldPlan[]> {
  const table = await readTable(path, { names: ['id', 'fold', 'split'], required: ['id'], columns: null });
  const used = (['fold', 'split'] as const).filter((name) => table.present.has(name));
  if (used.length === 0) throw new InputError(`${path} needs a column "fold" or "split" beside "id"`);
  for (const row of table.rows) {
    const empty = used.find((name) => !row.values[name]);
    if (empty) throw rowError(table, row, `the ${empty} is empty; fill it in`);
  }
  const folds = Map.groupBy(table.rows, ({ values }) => plainNumber(values.fold) || '0');
  const [odd] = [...folds].find(([name]) => !/^\d+$/.test(name))?.[1] ?? [];
  if (odd && [...folds.keys()].filter((name) => /^\d+$/.test(name)).length > folds.size / 2) {
    throw rowError(table, odd, `the fold "${odd.values.fold}" is not a whole number like the others; correct it`);
  }
  checkFoldCount(path, folds.size);
  return [...folds].map(([name, rows]) => {
    const plan = emptyPlan(name);
    for (const row of rows) plan[partIn(table, row) ?? 'test'].push(row.values.id);
    if (!table.present.has('split')) {
      plan.train = [...folds.values()].flatMap((others) =>
        others === rows ? [] : others.map(({ values }) => values.id),
      );
    }
    return plan;
  });
}

/** Folds from a file, checked against the corpus. No example may be in two parts of one fold. */
export async function readFoldsFile(path: string, examples: readonly Example[]): Promise<FoldPlan[]> {
  const folds = await papersFolds(path);
  const plans = folds ? plansOf(path, folds, examples) : await readTableFolds(path);
  if (plans.length === 0) throw new InputError(`${path} holds no folds`);
  checkFoldCount(path, plans.length);
  const known = new Set(examples.map(({ id }) => id));
  for (const plan of plans) {
    const seen = new Set<string>();
    for (const id of PARTS.flatMap((part) => plan[part])) {
      if (!known.has(id))
        throw new InputError(`${path}: no example has the id "${id}"; \`mamkit inspect --export\` lists them`);
      if (seen.has(id)) throw new InputError(`${path}: fold ${plan.name} has the id "${id}" twice; keep one`);
      seen.add(id);
    }
  }
  const used = new Set(plans.flatMap((plan) => PARTS.flatMap((part) => plan[part])));
  const unused = examples.filter(({ id }) => !used.has(id));
  if (unused.length > 0)
    note(`${path} leaves out ${unused.length} of ${examples.length} examples, such as ${unused[0].id}`);
  return plans;
}
