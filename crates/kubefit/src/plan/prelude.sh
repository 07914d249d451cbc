# It applies the numbered manifests beside it, in an order that works the first time. It is safe to run again.
# KUBECTL names another kubectl; TIMEOUT is how many seconds each step may take.
# ALLOW_INCOMPLETE=1 applies a plan that leaves part of its input out.
# FORCE_CONFLICTS=1 lets server-side apply take over the fields of other managers.
set -eu
cd "$(dirname "$0")"
KUBECTL=${KUBECTL:-kubectl}
TIMEOUT=${TIMEOUT:-300}

fail() {
  printf '%s\n' "$output" "apply.sh: $1" >&2
  exit 1
}

left_out() { printf 'Left out: %s\n' "$1" >&2; }
assumes() { printf 'This plan assumes that %s\n' "$1"; }

stop_unless_incomplete_is_allowed() {
  [ "${ALLOW_INCOMPLETE:-}" != 1 ] || return 0
  echo 'apply.sh: this plan is incomplete, so nothing was applied; ALLOW_INCOMPLETE=1 applies the rest' >&2
  exit 1
}

# A webhook can still lack its caBundle when its backend is up, and a new kind takes a moment to be listed.
apply() {
  deadline=$(($(date +%s) + TIMEOUT))
  reported=
  until output=$("$KUBECTL" apply "$@" 2>&1); do
    case $output in
      *'failed calling webhook'* | *'conversion webhook for'* | *'error resolving resource'* | *'no matches for kind'*) ;;
      *'Apply failed with '*' conflict'*) fail "other managers own fields that this changes; FORCE_CONFLICTS=1 takes them over" ;;
      *) fail "kubectl apply $* failed" ;;
    esac
    [ "$(date +%s)" -lt "$deadline" ] || fail "kubectl apply $* still fails after $TIMEOUT seconds"
    [ -n "$reported" ] || printf '%s\n' "$output" "Trying again for up to $TIMEOUT seconds" >&2
    reported=yes
    sleep 2
  done
  printf '%s\n' "$output"
}

apply_server_side() {
  [ "${FORCE_CONFLICTS:-}" != 1 ] || set -- --force-conflicts "$@"
  apply --server-side "$@"
}

# wait_for TEST KIND/NAME [--namespace=NAMESPACE]
wait_for() {
  printf 'Waiting for %s\n' "$2"
  deadline=$(($(date +%s) + TIMEOUT))
  until output=$("$@" 2>&1); do
    [ "$(date +%s)" -lt "$deadline" ] || fail "$2 is not ready after $TIMEOUT seconds; mend it and run this again"
    sleep 1
  done
}

exists() { "$KUBECTL" get "$@"; }
established() { "$KUBECTL" wait --for=condition=Established --timeout=5s "$@"; }
available() { "$KUBECTL" wait --for=condition=Available --timeout=5s "$@"; }
ready() { "$KUBECTL" wait --for=condition=Ready --timeout=5s "$@"; }
rolled_out() { "$KUBECTL" rollout status --timeout=5s "$@"; }
has_ready_pod() { "$KUBECTL" get -o 'jsonpath={.status.readyReplicas}{.status.numberReady}' "$@" | grep '[1-9]'; }
