_kubefit() {
  local subcommand='' offers=''
  if ((COMP_CWORD > 1)); then subcommand=${COMP_WORDS[1]}; fi
  case "$subcommand $3 $2" in
    CASES
  esac
  COMPREPLY=($(compgen -W "$offers" -- "$2"))
}
complete -o default -F _kubefit kubefit
