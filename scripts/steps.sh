# shellcheck shell=bash disable=SC2034
# The steps of scripts/test. Each runs in a shell of its own, and ends at its first failure.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Needed before the build, or able to upgrade the system's headers under it.
early_packages=(
  clang-format-22 shellcheck flake8 mypy git libgtest-dev python3-dev pybind11-dev
  libclang-rt-22-dev
)
test_packages=(
  clang-tidy-22 llvm-22 llvm-22-tools clang-19 lld-19 llvm-19 llvm-16 librocrand1 zstd locales
  g++-mingw-w64-x86-64-posix dpkg-dev file groff-base zsh fish
  python3-pytest python3-pytest-xdist python3-yaml python3-jsonschema
)

step_style() {
  git ls-files --cached --others --exclude-standard -- '*.cpp' '*.hpp' '*.h' '*.hip' |
    xargs clang-format-22 --dry-run --Werror
  shellcheck -x .ci/run scripts/run scripts/test scripts/fuzz scripts/*.sh bench/run
  shellcheck packaging/completions/*.bash
  "$python" -m flake8
  "$python" -m mypy bench python/gfxocc examples/triton scripts src/sweep/triton
}

# All installing is here, since steps that run side by side cannot share apt.
step_tools() {
  install_packages "${test_packages[@]}"
  if [[ " $GFXOCC_STEPS " == *' web '* ]]; then install_web_tools; fi
  if [[ " $GFXOCC_STEPS " == *' windows '* ]]; then install_packages wine wine64; fi
}

step_build() { cmake --build "$build" --parallel "$cores"; }

step_tidy() {
  "$python" scripts/tidy.py "$build"
  clang-tidy-22 --quiet examples/library/*.cpp -- -std=c++20 -Iinclude -DGFXOCC_PROGRAM='""'
}

step_units() { ctest --test-dir "$build" --output-on-failure --parallel "$cores"; }

step_program() { "$python" -m pytest --quiet --numprocesses "$cores" --ignore tests/packages; }

# A file's tests share a wheel or an installation, so they stay in one process.
step_packages() {
  "$python" -m pytest --quiet --numprocesses "$cores" --dist loadfile tests/packages
}

step_web() {
  npm --prefix web run --silent lint
  npm --prefix web test --silent
}

mingw=x86_64-w64-mingw32-g++-posix

# The model alone, where no LLVM header can be found, into build/model-COMPILER.
build_model() {
  local options=()
  [[ $1 != "$mingw" ]] || options=(--toolchain "$root/cmake/MinGW.cmake")
  cmake -S . -B "build/model-$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_COMPILER="$1" -DGFXOCC_TOOL=OFF -DGFXOCC_TESTS=ON -DGFXOCC_WERROR=ON \
    -DCMAKE_UNITY_BUILD=ON "${options[@]}"
  cmake --build "build/model-$1" --parallel "$cores"
}

step_portability() {
  local compiler
  for compiler in g++ clang++-22; do
    build_model "$compiler"
    ctest --test-dir "build/model-$compiler" --output-on-failure
  done
  # The step `windows` builds in the same folder, and may run at the same time.
  [[ " $GFXOCC_STEPS " == *' windows '* ]] || build_model "$mingw"
  # `pip install` builds the program with g++. This file asks the most of a compiler.
  g++ -std=c++20 -fsyntax-only -Iinclude -Isrc -isystem "$(llvm-config-22 --includedir)" \
    src/render/columns/kernel.cpp
}

# The model's tests for Windows, under Wine. Its settings go into the build, not the home folder.
step_windows() {
  build_model "$mingw"
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  wine "build/model-$mingw/tests/model_tests.exe" --gtest_brief=1
  wineserver --wait
}

step_fuzz() { scripts/fuzz short; }

# The whole program with g++, as `pip install` builds it.
step_gcc() {
  build_preset gcc gfxocc
  GFXOCC=$root/build/gcc/gfxocc step_program
}

# The tests of parallel work, under ThreadSanitizer.
step_threads() {
  build_preset threads gfxocc
  GFXOCC=$root/build/threads/gfxocc "$python" -m pytest --quiet tests \
    -k 'threads or a_reader_that_waits'
}

run_step() {
  local TIMEFORMAT="== $1 took %0R s, and %0U + %0S s of processor time"
  time bash -euo pipefail -c "source scripts/steps.sh; step_$1"
}

logs=$root/build/logs

# Prints the step's output in one piece, when it has ended. After a failure, no step starts.
run_step_logged() {
  local status=0
  [[ ! -e $logs/failed ]] || return 1
  flock "$logs" echo "== $1 started; its output is in build/logs/$1.log"
  run_step "$1" &>"$logs/$1.log" </dev/null || status=1
  if ((status != 0)); then echo "== $1 FAILED" | tee -a "$logs/failed" >>"$logs/$1.log"; fi
  flock "$logs" cat "$logs/$1.log"
  return "$status"
}

# Two at a time. Each uses all cores, so one fills the time in which the other waits.
run_steps() {
  if (($# < 2)); then
    (($# == 0)) || run_step "$1"
    return
  fi
  mkdir -p "$logs"
  rm -f "$logs/failed"
  # shellcheck disable=SC2016 # The argument is the inner shell's.
  printf '%s\n' "$@" |
    xargs -P 2 -n 1 bash -c 'source scripts/steps.sh; run_step_logged "$1"' step || {
    cat "$logs/failed" >&2
    return 1
  }
}
