#!/bin/bash
# fuzz.sh TARGET SECONDS runs one of the targets in fuzz/. Its inputs stay in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh

[[ -f fuzz/src/bin/${1:-}.rs ]] || fail "fuzz takes text or programs, then perhaps seconds"
need g++ python3
export PATH=$PWD/target/tools/bin:$PATH
command -v cargo-fuzz >/dev/null ||
    cargo install cargo-fuzz --version 0.13.2 --locked --debug --root target/tools
work=$PWD/target/fuzz/$1
mkdir -p "$work/inputs"
[[ $1 != text ]] || python3 -c '
import json, pathlib, sys
for number, line in enumerate(sys.stdin):
    case = json.loads(line)
    text = "\0".join(case[key] for key in ("source", "signature") if case.get(key) is not None)
    pathlib.Path(sys.argv[1], str(number)).write_text(text, "utf-8")
' "$work/inputs" <tests/data/conformance.jsonl
# Sanitizers would need a nightly compiler, and see nothing of generated code.
cargo fuzz run --sanitizer none --codegen-units 8 --target-dir target/fuzz/build "$1" \
    "$work/inputs" -- -artifact_prefix="$work/" -max_total_time="${2:-1200}" -max_len=400 \
    -timeout=10 "${@:3}"
