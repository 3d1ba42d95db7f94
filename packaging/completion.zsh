#compdef tracesum
# _tracesum_describe COMMAND sets `specifications`.

# %COMMANDS%

local -a specifications
local subcommand=${words[2]}

# A command of two words is offered by its first, and then by its second.
local -a members=(${${(M)subcommands:#$subcommand *}#$subcommand })
subcommands=(${subcommands:#[^:]# *} ${(u)${(M)subcommands:#[^:]# *}%% *})
if ((${#members} && CURRENT > 3)); then
    subcommand+=" ${words[3]}"
    shift words
    ((CURRENT--))
fi

if ((CURRENT == 2)) && [[ $subcommand != -* ]]; then
    _describe command subcommands
    _files
    ((compstate[nmatches]))
elif [[ $subcommand != *" "* ]] && ((${#members})); then
    _describe command members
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
