#!/bin/sh
# Cargo's wrapper for the workspace's crates in `cargo xtask fuzz`: adds the coverage that guides libFuzzer.
case " $* " in
  *" --crate-name build_script_"* | *" --crate-type proc-macro "*) exec "$@" ;;
  *" --crate-name fuzz "*) set -- "$@" -L "native=$KUBEHALE_LIBFUZZER" -l static=fuzzer -l stdc++ ;;
esac
exec "$@" --cfg fuzzing -C opt-level=1 -C debuginfo=0 -C debug-assertions=on -C overflow-checks=on \
  -C passes=sancov-module -C llvm-args=-sanitizer-coverage-level=3 \
  -C llvm-args=-sanitizer-coverage-inline-8bit-counters -C llvm-args=-sanitizer-coverage-pc-table \
  -C llvm-args=-sanitizer-coverage-trace-compares
