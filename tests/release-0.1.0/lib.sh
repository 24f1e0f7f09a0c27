#!/bin/sh
# What every check of this folder starts with. It leaves the shell in an empty directory.
# shellcheck disable=SC2034 # the checks use these variables
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=${here%/tests/*}
frozen=$here/frozen
title="release 0.1.0 ${0##*/check-}"
compiler=${CC:-cc}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir "$work/empty"
cd "$work/empty"

# Nothing of the make that runs this, or of the user's git, may reach a build or an object's id.
unset MAKEFLAGS MFLAGS MAKELEVEL CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS SANITIZE WERROR V
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export LC_ALL=C XDG_CACHE_HOME="$work/cache" XDG_CONFIG_HOME="$work/config"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_DEFAULT_HASH=sha1
export GIT_AUTHOR_NAME=abba GIT_AUTHOR_EMAIL=abba@example.org
export GIT_COMMITTER_NAME=abba GIT_COMMITTER_EMAIL=abba@example.org

# The last command, its two streams, and its JSON as flatten.c prints it.
last='' out=$work/stdout err=$work/stderr flat=$work/flat
: >"$out"
: >"$err"
commands=0

fail() {
    printf '%s: FAILED: %s\n  after: %s\n' "$title" "$*" "$last" >&2
    tail -n 25 "$out" "$err" >&2
    exit 1
}

skip() { echo "SKIPPED: $title, $1: $2"; }

finish() { echo "$title: passed (commands run: $commands)"; }

# exits STATUS COMMAND...: the status may be a choice, as in 0,1.
exits() {
    wanted=$1 status=0
    shift
    last=$* commands=$((commands + 1))
    "$@" >"$out" 2>"$err" || status=$?
    case ,$wanted, in
    *,$status,*) ;;
    *) fail "exit $status, not $wanted" ;;
    esac
}

# abba STATUS ARGUMENT...
abba() {
    wanted=$1
    shift
    exits "$wanted" "$ABBA" "$@"
}

read_json() { "$FLATTEN" <"$1" >"$flat" || fail "$1 is not JSON"; }

# json STATUS COMMAND ARGUMENT...: asks for JSON, which the functions below then look at.
json() {
    wanted=$1 command=$2
    shift 2
    abba "$wanted" "$command" --format json "$@"
    read_json "$out"
}

# Every value at a path, in which [] stands for any index.
values() {
    pattern=$(printf '%s' "$1" | sed 's/[.[]/\\&/g; s/\[]/[[0-9]*]/g')
    sed -n "s/^$pattern [a-z]* //p" "$flat"
}

# is PATH VALUE...
is() {
    path=$1
    shift
    found=$(values "$path" | paste -sd' ' -)
    [ "$found" = "$*" ] || fail "$path is '$found', not '$*'"
}

# has PATH VALUE: among others.
has() { values "$1" | grep -qxF -e "$2" || fail "no $1 is '$2'"; }

# between PATH LOW HIGH
between() {
    values "$1" | awk -v low="$2" -v high="$3" '$1 + 0 < low || $1 + 0 > high { bad = 1 }
        END { exit bad || !NR }' || fail "$1 is '$(values "$1")', not from $2 to $3"
}

# The verdicts of cases that were timed on both sides. Which ones they are is up to the machine.
timed() {
    [ "$(values '.results[].verdict' | grep -cxE 'same|inconclusive|faster|slower')" = "$1" ] ||
        fail "not $1 timed cases: $(values '.results[].verdict')"
}

# keys NAME: the JSON has each key of frozen/keys/NAME with its type. One that was null may have any.
keys() {
    awk '{ gsub(/\[[0-9]+\]/, "[]", $1); print $1, $2; print $1, "null" }' "$flat" >"$work/keys"
    [ -z "${RECORD_KEYS:-}" ] || cp "$flat" "$RECORD_KEYS/$1"
    [ -z "${RECORD_KEYS:-}" ] || return 0
    [ -s "$frozen/keys/$1" ] || fail "there is no list of keys called $1"
    lost=$(grep -vxFf "$work/keys" "$frozen/keys/$1") || true
    [ -z "$lost" ] || fail "JSON keys are gone, or have another type: $lost"
}

# holds FILE TEXT...
holds() {
    file=$1
    shift
    for text; do grep -qF -e "$text" "$file" || fail "$file lacks '$text'"; done
}

same() { diff "$1" "$2" >&2 || fail "$1 and $2 differ"; }

# wrote DIRECTORY FILE...
wrote() {
    directory=$1
    shift
    for file; do [ -s "$directory/$file" ] || fail "$directory/$file was not written"; done
}

# drew DIRECTORY FIGURE...
drew() {
    directory=$1
    shift
    if command -v gnuplot >/dev/null; then
        for figure; do wrote "$directory" "$figure.svg" "$figure.png"; done
    elif [ -z "${said_no_gnuplot:-}" ]; then
        said_no_gnuplot=1
        skip figures 'there is no gnuplot'
    fi
}

# interrupt SIGNAL ARGUMENT...: signals abba once the tiny project's kernel has had some rounds.
# A shell starts a background job with SIGINT ignored, so env puts it back.
interrupt() {
    signal=$1 status=0
    shift
    last="abba $*, then SIG$signal" commands=$((commands + 1))
    : >"$work/rounds"
    env --default-signal=INT TINY_ROUNDS="$work/rounds" "$ABBA" "$@" >"$out" 2>"$err" &
    tries=0
    while [ "$(wc -c <"$work/rounds")" -lt 8 ] && [ $((tries += 1)) -lt 3000 ] && kill -0 $!; do
        sleep 0.02
    done
    kill -s "$signal" $! || true
    wait $! || status=$?
    [ "$status" = 130 ] || fail "exit $status, not 130"
}

# commit DAY TAG: the same content always gives the same id.
commit() {
    git add --all
    GIT_AUTHOR_DATE="2026-01-0$1T12:00:00Z" GIT_COMMITTER_DATE="2026-01-0$1T12:00:00Z" \
        git commit --quiet --message "$2"
    git tag "$2"
}

tune() { printf '#define TUNED_REPEATS %s\n#define HAS_LATE %s\n' "$1" "$2" >kernels/tiny/tuning.h; }

# project checkout|conf: makes and enters a repository that builds by kernels/build.mk or by
# abba.conf. Its commits are `first`; `added`, which has a second operator; and `slowed`, by 50 times.
# The working tree is at `added`.
project() {
    mkdir -p "$work/$1/kernels/tiny" "$work/$1/suites"
    cd "$work/$1"
    git init --quiet --template= --initial-branch main
    cat "$frozen/project/tiny.c.frozen" >kernels/tiny/tiny.c
    if [ "$1" = conf ]; then
        cat "$frozen/project/abba.conf" >abba.conf
    else
        mkdir include
        cat "$frozen/abba.h.frozen" >include/abba.h
        cat "$frozen/project/build.mk.frozen" >kernels/build.mk
    fi
    echo /build/ >.gitignore
    echo 'twice n=256' >suites/one
    printf 'twice n=256\nlate n=256\n' >suites/tiny
    tune 1 0 && commit 1 first
    tune 1 1 && commit 2 added
    tune 50 1 && commit 3 slowed
    git checkout --quiet -b work added
}
