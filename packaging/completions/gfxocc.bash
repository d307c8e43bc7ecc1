# shellcheck shell=bash
# `gfxocc --complete` prints "files" or "words", then a candidate and its help on each line.
_gfxocc() {
  local word words=() lines
  # Bash splits --format=json into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  word=${COMP_WORDS[COMP_CWORD]#=}
  mapfile -t lines < <("${1/#\~/$HOME}" --complete "${words[@]}" "$word" 2>/dev/null | cut -f 1)
  COMPREPLY=("${lines[@]:1}")
  [[ ${lines[0]-} == files ]] || return 0
  if ((${#COMPREPLY[@]})); then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  else
    compopt -o default
  fi
}
complete -F _gfxocc gfxocc
