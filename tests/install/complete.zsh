# usage: zsh -f complete.zsh FOLDER LINE
# Prints what Tab offers after LINE, with FOLDER's completions. Zsh completes only on a terminal, so this makes one.
zmodload zsh/zpty
export FOLDER=$1 TERM=vt100 SETUP='
    fpath=($FOLDER $fpath)
    autoload -U compinit && compinit -u -D
    compadd() {
        local word found=()
        ((${@[(I)-[OAD]*]})) && { builtin compadd "$@"; return }
        builtin compadd -O found "$@"
        for word in $found; print "\noffer:$word"
        builtin compadd "$@"
    }
    finish() { print "\nfinished"; exit }
    comppostfuncs=(finish)
    print "ready"'
zpty shell zsh -f -i
zpty -w shell 'eval $SETUP'
zpty -r shell line '*ready*'
zpty -w -n shell "$2"$'\t'
while zpty -r shell line && [[ $line != finished* ]]; do
    [[ $line != offer:* ]] || print -r -- ${${line#offer:}%%[$'\r\n']*}
done
zpty -d shell
