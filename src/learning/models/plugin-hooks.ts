import { readFileSync } from 'node:fs';
import { type ResolveHookSync, registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { memoised } from '../../base/lists.ts';
import { packagePath } from '../../base/package.ts';

// Once a user's model is named, `mamkit` is the running copy, wherever the user's file lies. Imports by path are
// recorded, to be hashed.

/** The URLs that each module has imported by path. */
type Imports = Map<string | undefined, string[]>;

/** Node names the file of an import that it cannot find, but not the line. */
function withLine(error: Error, specifier: string, parentURL?: string): Error {
  if (!parentURL?.startsWith('file:')) return error;
  const lines = readFileSync(new URL(parentURL), 'utf8').split('\n');
  const line = lines.findIndex((text) => text.split(/['"`]/).includes(specifier)) + 1;
  if (line) error.stack += `\n    at ${parentURL}:${line}`;
  return error;
}

export const watchImports = memoised<void, Imports>(() => {
  const imports: Imports = new Map();
  const library = pathToFileURL(packagePath('dist/index.js')).href;
  const resolve: ResolveHookSync = (specifier, context, next) => {
    if (specifier === 'mamkit') return { url: library, shortCircuit: true };
    try {
      const resolved = next(specifier, context);
      if (/^(\.|\/|file:)/.test(specifier) && [...context.conditions].includes('import'))
        imports.getOrInsert(context.parentURL, []).push(resolved.url);
      return resolved;
    } catch (error) {
      throw withLine(error as Error, specifier, context.parentURL);
    }
  };
  registerHooks({ resolve });
  return imports;
});
