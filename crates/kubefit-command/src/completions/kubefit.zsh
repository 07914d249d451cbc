#compdef kubefit
_kubefit() {
  local subcommand='' offers=''
  if ((CURRENT > 2)); then subcommand=${words[2]}; fi
  case "$subcommand ${words[CURRENT-1]} ${words[CURRENT]}" in
    CASES
  esac
  if [[ -n $offers ]]; then compadd -- ${=offers}; else _files; fi
}
# From a folder in fpath, this file is itself the function.
if [[ ${funcstack[1]} == _kubefit ]]; then _kubefit; else compdef _kubefit kubefit; fi
