#!/usr/bin/env bash
# The step of action.yml: gets gate and the base's history, and judges the branch.
set -euo pipefail

gate=$(command -v gate) || {
  # A home of its own keeps the installer away from the runner's agents.
  home=$(mktemp -d "$RUNNER_TEMP/gate.XXXXXX")
  env -u CLAUDE_CONFIG_DIR -u XDG_STATE_HOME HOME="$home" \
    sh "$GITHUB_ACTION_PATH/install.sh" --agent claude >/dev/null
  gate=$home/.local/bin/gate
}

fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# The first push of a branch has no commit before it, and a manual run has no base.
since=${SINCE:-}
if [[ $since =~ ^0*$ ]]; then since=HEAD; fi
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  fetch --unshallow origin "$(git rev-parse HEAD)" || true
fi
if [ "$since" = HEAD ] || ! git rev-parse -q --verify --end-of-options "$since^{commit}" >/dev/null; then
  if fetch origin --end-of-options "${since#origin/}"; then
    since=$(git rev-parse FETCH_HEAD)
  elif [ "$since" = HEAD ]; then
    echo "gate: cannot fetch the default branch. Give the action a value for since." >&2
    exit 2
  fi
fi

flags=("--since=$since")
if [ "$ACCEPT_SHORTCUTS" = true ]; then flags+=(--accept-shortcuts); fi
exec "$gate" "${flags[@]}"
