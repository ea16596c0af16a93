import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { explain, InputError } from '../../base/errors.ts';
import { hashJson, sha256 } from '../../base/hash.ts';
import { noteUserCode, placeIn } from '../../base/user-code.ts';
import { INPUT_MODES } from '../../corpora/types.ts';
import { noteInputsIn } from '../../io/files/inputs.ts';
import type { Model } from '../learner.ts';
import { fullModel } from './plain.ts';
import { watchImports } from './plugin-hooks.ts';

/** Whether a model's name is the path of a user's plugin or program. */
export function isModulePath(name: string): boolean {
  return /[/\\]|\.py$/.test(name) || isPluginPath(name);
}

export function isPluginPath(name: string): boolean {
  return /\.[cm]?[jt]s$/.test(name);
}

/** The module and the user's files that it imports, however indirectly. */
function sourcesOf(url: string): string[] {
  const urls = new Set([url]);
  for (const parent of urls) for (const child of watchImports().get(parent) ?? []) urls.add(child);
  const paths = new Set([...urls].map((source) => fileURLToPath(source)));
  const { cache } = createRequire(url);
  for (const parent of paths) {
    for (const { filename } of cache[parent]?.children ?? [])
      if (!filename.includes('node_modules')) paths.add(filename);
  }
  return [...paths];
}

/** The part of a model's version that `versionWithSource` added, if any. */
export function sourceHashIn(version = ''): string | undefined {
  return /, source (\w+)$/.exec(version)?.[1];
}

/** The version of a user's model holds the hash of its source, so that an edit never reuses old runs. */
export function versionWithSource(version: string, sources: readonly string[]): string {
  noteInputsIn(sources);
  const hashes = sources.map((source) => sha256(readFileSync(source)));
  return `${version}, source ${hashJson(hashes.sort()).slice(0, 16)}`;
}

/** `import` does not say where a module's syntax is wrong, but `node --check` does. */
function placeOfSyntaxError(sources: readonly string[]): string | undefined {
  const check = (source: string): string =>
    spawnSync(process.execPath, ['--check', source], { encoding: 'utf8' }).stderr;
  return sources.map(check).map(placeIn).find(Boolean);
}

export async function loadPlugin(path: string): Promise<Model> {
  const url = pathToFileURL(realpathSync(path)).href;
  watchImports();
  noteUserCode([fileURLToPath(url)]);
  const loaded = await import(url).then(
    (module) => ({ module }),
    (error) => ({ error }),
  );
  const sources = sourcesOf(url);
  noteUserCode(sources);
  if ('error' in loaded) {
    const { error } = loaded;
    const place = error instanceof SyntaxError && !placeIn(error.stack) && placeOfSyntaxError(sources);
    throw new InputError(`${path} cannot be loaded: ${place ? `${place}: ` : ''}${explain(error).split('\n')[0]}`);
  }
  const given = loaded.module.default;
  if (typeof given?.learner !== 'function' || typeof given.name !== 'string') {
    throw new InputError(
      `${path} must have a model as its default export: neural({ name, inputs, encode }), or { name, learner }`,
    );
  }
  const model: Model = given.network ? given : fullModel(given, path);
  if (!Array.isArray(model.inputs) || !model.inputs.length || !model.inputs.every((mode) => INPUT_MODES.includes(mode)))
    throw new InputError(`${path}: inputs must list some of: ${INPUT_MODES.join(', ')}`);
  return { ...model, version: versionWithSource(model.version, sources) };
}

/** Runs and tables know a model by its name, so two files must not share one. */
export function refuseNamesakes(models: readonly Model[]): void {
  const twin = models.find((one) => models.some(({ name, version }) => name === one.name && version !== one.version));
  if (twin) throw new InputError(`two different models are called "${twin.name}"; rename one`);
}
