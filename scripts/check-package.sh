#!/usr/bin/env bash
# Installs the committed HEAD as a user would, from a tarball and from a git URL, and runs the demo with each.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset MAMKIT_MIRROR ONNXRUNTIME_NODE_INSTALL npm_config_onnxruntime_node_install

check() {
  local name=$1 source=$2
  mkdir "$work/$name" "$work/$name-elsewhere"
  (cd "$work/$name" && npm install "$source")
  local runtime=$work/$name/node_modules/mamkit/node_modules/onnxruntime-node
  node -e 'process.exit(require(process.argv[1]).scripts ? 1 : 0)' "$runtime/package.json"
  (cd "$work/$name" && node --input-type=module -e 'await import("mamkit")')
  (
    cd "$work/$name-elsewhere"
    MAMKIT_HOME=$work/$name-home "$work/$name/node_modules/.bin/mamkit" \
      bench --dataset demo --task asd --seeds 1 --offline --format csv | tee table.csv
    grep -q '^demo,asd,bilstm,' table.csv
  )
  echo "the $name installation works"
}

git clone --quiet "$repository" "$work/source"
(cd "$work/source" && npm ci && npm pack --silent --pack-destination "$work")
check tarball "$(echo "$work"/mamkit-*.tgz)"
check git "git+file://$work/source"
