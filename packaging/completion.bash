# Completion of tracesum for bash 4 or later. It does not need the bash-completion package.
# _tracesum_describe COMMAND sets `runs_program`, and `options`, which says what each takes: flag, file, text,
# "one a|b" or "some a|b".

# %COMMANDS%

_tracesum_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# Sets `following` to the words that may come after the start of a command's name: all commands after "", and
# "markers select" after "regions ".
_tracesum_follow() {
    local name
    following=' '
    for name in "${_tracesum_names[@]}"; do
        [[ $name == "$1"* ]] || continue
        name=${name#"$1"} name=${name%% *}
        [[ $following == *" $name "* ]] || following+="$name "
    done
}

# Given nothing, the shell offers files.
_tracesum_value() {
    local choices=${1#* } typed=$2 earlier=''
    [[ $1 != file ]] || return 0
    compopt +o default 2>/dev/null
    [[ $1 != some* || $typed != *,* ]] || earlier=${typed%,*},
    [[ $1 == text ]] || _tracesum_offer -P "$earlier" -W "${choices//|/ }" -- "${typed#"$earlier"}"
}

# Reads the words before the cursor. Bash splits --name=value into three, and a value at each = or :.
_tracesum_scan() {
    local i word
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == [=:] ]]; then
            pending=${pending:-text}
        elif [[ $pending ]]; then
            pending=''
        elif [[ $word == -- ]]; then
            options_ended=yes
        elif [[ $word == -?* && ! $options_ended ]]; then
            pending=${options[$word]:-flag}
            pending=${pending#flag}
        elif [[ $following == *" $word "* ]]; then
            command=${command:+$command }$word
            _tracesum_follow "$command "
            _tracesum_describe "$command"
        else
            command=${command:-overview} has_operand=yes following=' '
            options_ended=${options_ended:-$runs_program}
        fi
    done
}

_tracesum() {
    local typed=${COMP_WORDS[COMP_CWORD]} command='' pending='' options_ended='' has_operand='' runs_program=''
    local following
    local -A options
    COMPREPLY=()
    _tracesum_describe overview
    _tracesum_follow ""
    _tracesum_scan
    if [[ $pending ]]; then
        _tracesum_value "$pending" "${typed#=}"
    elif [[ $typed == -* && ! $options_ended ]]; then
        _tracesum_offer -W "${!options[*]}" -- "$typed"
    elif [[ $following != ' ' || $command == help ]]; then
        [[ $command != help ]] || _tracesum_follow ""
        _tracesum_offer -W "$following" -- "$typed"
    elif [[ $runs_program && ! $has_operand && $typed != */* ]]; then
        _tracesum_offer -c -- "$typed"
    fi
}

complete -o default -F _tracesum tracesum
