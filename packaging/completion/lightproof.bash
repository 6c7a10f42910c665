# shellcheck shell=bash
# The program itself says what may come next: see src/cli/completion.h.

_lightproof() {
    # shellcheck disable=SC2034 # bash-completion sets them all
    local cur prev words cword
    _init_completion -n =: || return
    local lines
    mapfile -t lines < <("${words[0]/#\~/$HOME}" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    COMPREPLY=("${lines[@]:1}")
    COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
    if [[ $cur == --*=* ]]; then # bash replaces only what follows the sign
        COMPREPLY=("${COMPREPLY[@]#*=}")
        cur=${cur#*=}
    elif [[ $cur == *= ]]; then # a whole metric, which now needs its number
        COMPREPLY=()
    fi
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
    case ${lines[0]-} in
    files) _filedir ;;
    folders) _filedir -d ;;
    esac
}

complete -F _lightproof lightproof
