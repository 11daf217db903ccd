# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash

# Commands and options come from the tool's own help. Names come from a file, so they are only
# ever compared and quoted: compgen -W would expand them.
_mlattr() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=${COMP_WORDS[1]} choices choice

  if ((COMP_CWORD == 1)) || [[ $COMP_CWORD == 2 && $command == help ]]; then
    choices=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $previous =~ ^--(sort|to|storage|fill)$ && $command != cut ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | sed -n "s/^  $previous=\([^ ]*\).*/\1/p")
    choices=${choices//|/$'\n'}
  elif [[ $command =~ ^(list|show|extract|lift)$ ]] && [[ $previous != -* ]] &&
    ((COMP_CWORD > 2)) && [[ -f ${COMP_WORDS[2]} ]]; then
    choices=$("$1" list --json -- "${COMP_WORDS[2]}" 2>/dev/null |
      sed -n 's/^{"name":"\([^"\\]*\)".*/\1/p')
  fi

  COMPREPLY=()
  while IFS= read -r choice; do
    [[ -n $choice && $choice == "$word"* ]] && COMPREPLY+=("$(printf %q "$choice")")
  done <<<"$choices"
}

complete -o default -F _mlattr mlattr
