// Each script only asks the program, so that it never goes out of date.

/** It prints one candidate a line, then a line that tells the shell whether to offer files. */
export const COMPLETE_COMMAND = '__complete';

/** These numbers are Cobra's, since kubectl reads the same answer when it completes a plugin. */
export const OFFER_FILES = ':0';
export const OFFER_NO_FILES = ':4';

const bash = `_svcaudit() {
  local line=\${COMP_LINE:0:COMP_POINT} words answer word
  # COMP_WORDS is also split at = and :, which stand in flags and in the names of contexts.
  read -ra words <<< "$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  local typed=\${words[\${#words[@]}-1]}
  local kept=\${typed%"$2"}
  answer=$("$1" ${COMPLETE_COMMAND} "\${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  while IFS= read -r word; do
    case $word in
      ${OFFER_FILES}) compopt -o default 2>/dev/null ;;
      ${OFFER_NO_FILES} | '') ;;
      *)
        [[ $typed == -*=* ]] && word=\${typed%%=*}=$word
        COMPREPLY+=("\${word#"$kept"}")
        ;;
    esac
  done <<< "$answer"
}
complete -F _svcaudit svcaudit kubectl-svcaudit
`;

const zsh = `#compdef svcaudit kubectl-svcaudit
_svcaudit() {
  local -a answer
  answer=("\${(@f)$("\${words[1]}" ${COMPLETE_COMMAND} "\${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  [[ $PREFIX == -*=* ]] && compset -P 1 '*='
  if [[ \${answer[-1]} == ${OFFER_FILES} ]]; then _files; else compadd -- "\${(@)answer[1,-2]}"; fi
}
# zsh either loads this file from its fpath as the function itself, or sources it.
if [[ \${funcstack[1]} == _svcaudit ]]; then _svcaudit "$@"; else compdef _svcaudit svcaudit kubectl-svcaudit; fi
`;

const fish = `function __svcaudit_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l flag (string match -r -- '^-[^=]*=' "$typed")
    for word in ($words[1] ${COMPLETE_COMMAND} $words[2..] "$typed" 2>/dev/null)
        switch $word
            case ${OFFER_FILES}
                __fish_complete_path (string replace -r -- '^-[^=]*=' '' "$typed") | string replace -r -- '^' "$flag"
            case ${OFFER_NO_FILES}
            case '*'
                printf '%s\\n' "$flag$word"
        end
    end
end
complete -c svcaudit -f -a '(__svcaudit_complete)'
complete -c kubectl-svcaudit -f -a '(__svcaudit_complete)'
`;

export const SCRIPTS = new Map(Object.entries({ bash, zsh, fish }));
