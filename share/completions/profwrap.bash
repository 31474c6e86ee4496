# shellcheck shell=bash
# Bash completion for profwrap's commands. Options, views and formats come from --help.

# _profwrap_offer WORDS: those that start like the current word.
_profwrap_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _profwrap_section COMMAND HEADING: the names listed under a heading of --help.
_profwrap_section() {
    "$1" --help | sed -n "/^$2:/,/^\$/s/^  \([^ ]*\).*/\1/p"
}

_profwrap_profilers() {
    local folders
    IFS=: read -ra folders <<<"${PROFWRAP_PROFILER_PATH-}"
    folders+=("${XDG_CONFIG_HOME:-$HOME/.config}/profwrap/profilers")
    folders+=("$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../profilers")
    # compgen expands its words, so only plain names may pass.
    find "${folders[@]}" -maxdepth 1 -iname '*.y*ml' -printf '%f\n' 2>/dev/null |
        sed -n 's/^\([[:alnum:]_+-]*\)\.[[:alpha:]]*$/\1/p'
}

# _profwrap_takes_value HELP OPTION
_profwrap_takes_value() {
    [[ $1 == *" $2="* || $1 =~ \ "$2",\ --[a-z-]+= ]]
}

# Hands the words from prof-wrap's or prof-run's COMMAND on to that command's own completion.
_profwrap_wrapped_command() {
    local help=$1 i
    for ((i = 1; i <= COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == = ]]; then
            ((i++))
        elif [[ ${COMP_WORDS[i]} != -* ]]; then
            _command_offset "$i"
            return 0
        elif [[ ${COMP_WORDS[i + 1]-} != = ]] && _profwrap_takes_value "$help" "${COMP_WORDS[i]}"; then
            ((i++))
        fi
    done
    return 1
}

_profwrap() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split help command=${1/#\~/$HOME}
    _init_completion -s || return
    help=$("$command" --help 2>/dev/null) || return
    [[ ${command##*/} =~ ^prof-(wrap|run)$ ]] && _profwrap_wrapped_command "$help" && return

    case $prev in
    -p | --profiler) _profwrap_offer "$(_profwrap_profilers)" ;;
    -v | --view) _profwrap_offer "$(_profwrap_section "$command" Views)" ;;
    --format) _profwrap_offer "$(_profwrap_section "$command" Formats)" ;;
    --profiler-dir) _filedir -d ;;
    *)
        if [[ $cur == -* ]]; then
            _profwrap_offer "$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")"
        else
            _filedir
        fi
        ;;
    esac
}

complete -F _profwrap prof-wrap prof-adapt prof-check prof-report prof-run
