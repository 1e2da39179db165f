#!/bin/bash
# Checks an installed program on any system: its self-test, its command line and its kernel cache.
#
#   check-installed.sh NEW_FOLDER PROGRAM...
set -euo pipefail

mkdir "$1"
cd "$1"
program=("${@:2}")
export BANDIT_DESKTOP_CACHE=$PWD/cache

fail() {
    echo "FAILED  $1" >&2
    exit 1
}

# Each call is a new launch, from a directory of its own.
run_from() {
    mkdir "$1"
    (cd "$1" && "${program[@]}" run ../coins.toml --json) | sed -n '/^{/,/^}/p'
}

cat >coins.toml <<'END'
runs = 20
goal = { kind = "regret", horizon = 100 }
bandit = { kind = "arms", arms = [{ kind = "bernoulli", p = 0.2 }, { kind = "bernoulli", p = 0.8 }] }
policies = [{ kind = "ucb1" }]
END

"${program[@]}" --version
"${program[@]}" self-test self-test

numbers=$(run_from first)
[[ $numbers == *'"regret"'* && -n $(find cache -name '*.nbc') ]] || fail "a run leaves its kernel"
touch before
[[ $(run_from second) == "$numbers" ]] || fail "a second launch gives the same numbers"
[[ -z $(find cache -type f -newer before) ]] || fail "kernels are reused"
echo "ok      kernels are reused from another directory"

[[ $(BANDIT_DESKTOP_CACHE=$PWD/coins.toml/cache run_from third) == "$numbers" ]] ||
    fail "it runs with a cache that cannot be written"
echo "ok      it runs with a cache that cannot be written"

"${program[@]}" export coins.toml regret.pdf >/dev/null 2>&1 || fail "export"
[[ $(head -c 4 regret.pdf) == %PDF ]] || fail "export writes a PDF"
"${program[@]}" run missing.toml >/dev/null 2>&1 || status=$?
[[ ${status:-0} == 2 ]] || fail "bad input exits 2"
echo "ok      command line"
