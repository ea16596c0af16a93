// onnxruntime-node's install script downloads the CUDA provider from NuGet, and fails the whole installation where
// NuGet is out of reach. Our package bundles a copy without it; `mamkit doctor --install-cuda` runs it on request.
import { readFileSync, writeFileSync } from 'node:fs';

const path = new URL('../node_modules/onnxruntime-node/package.json', import.meta.url);
const { scripts: _, ...manifest } = JSON.parse(readFileSync(path, 'utf8'));
writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
