#compdef tracesum
# _tracesum_describe COMMAND sets `specifications`.

# %COMMANDS%

local -a specifications
local subcommand=${words[2]}

if ((CURRENT == 2)) && [[ $subcommand != -* ]]; then
    _describe command subcommands
    _files
    ((compstate[nmatches]))
elif [[ $subcommand == help ]]; then
    ((CURRENT == 3)) && _describe command subcommands
else
    _tracesum_describe "$subcommand"
    if ((${#specifications})); then
        shift words
        ((CURRENT--))
    else
        _tracesum_describe overview
    fi
    _arguments -S "${specifications[@]}"
fi
