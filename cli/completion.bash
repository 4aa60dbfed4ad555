# Completion for bash. It reads the program's help, and offers files where that has nothing to say.

_pixelpair() {
    local program=$1 word=$2 previous=$3 offers
    if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
        offers="--help --version $("$program" --help | sed -nE 's/^  ([a-z-]+) .*/\1/p')"
    else
        local options
        # One line for each option: "-p, --preset NAME" or "--engine dis|nvof".
        options=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -nE 's/^  (-., |    )(--[^ ]+ [^ ]*).*/\1\2/p')
        if [[ $word == -* ]]; then
            offers=$(grep -oE -e '--[^ ]+' <<<"$options")
        elif [[ $previous == -* ]]; then
            offers=$(grep -F -e "$previous " -e "$previous," <<<"$options" |
                sed -nE 's/\[.*\]//; s/.* ([a-z0-9_-]+(\|[a-z0-9_-]+)+)$/\1/p' | tr '|' ' ')
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "${offers-}" -- "$word")
}

complete -o default -F _pixelpair pixelpair
