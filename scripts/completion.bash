# shellcheck shell=bash
# Bash completion for abba. Commands and flags come from its --help. Where nothing here matches,
# bash completes a file's name.

_abba_suites() {
    local program path
    program=$(realpath "$(type -P "$1")" 2>/dev/null)
    for path in suites/* *.suite "${program%/*}"/../share/abba/suites/*; do
        [[ -f $path ]] && printf '%s\n' "${path##*/}"
    done
}

_abba_revisions() {
    echo HEAD
    git for-each-ref --format='%(refname:short)' 2>/dev/null
}

_abba_candidates() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]}
    if ((COMP_CWORD == 1)); then
        "$program" --help | awk '/^  [a-z]/ { print $1 } END { print "--help\n--version" }'
        return
    fi
    # A flag's line is "--NAME=VALUE", where the value may list its choices as A|B.
    local help value=
    help=$("$program" "$command" --help)
    [[ $previous == --* && $help =~ " $previous="([^ ]+) ]] && value=${BASH_REMATCH[1]}
    if [[ $value == *'|'* ]]; then
        printf '%s\n' "${value//|/$'\n'}"
    elif [[ $value == SIDE || $value == REVISION ]]; then
        _abba_revisions && compgen -f -- "$word"
    elif [[ $word == -* ]]; then
        sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help"
    elif ((COMP_CWORD == 2)) && [[ $help =~ \]\ \[?SUITE ]]; then
        _abba_suites "$program"
    elif [[ $previous != -* && $help =~ SUITE\]\ (RANGE|GOOD) ]]; then
        _abba_revisions
    fi
}

# Names are matched here, since compgen -W would expand them.
_abba() {
    local word=$2 previous=$3 candidate
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    while IFS= read -r candidate; do
        [[ $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
    done < <(_abba_candidates "$1" "$word" "$previous" 2>/dev/null)
    return 0
}

complete -o default -o filenames -F _abba abba
