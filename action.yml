name: gate
description: Fails a branch for the checks that it broke or weakened, and for no others.

inputs:
  since:
    description: The commit to compare with. By default the base of the pull request or push.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  accept-shortcuts:
    description: With true, a weakened test or check is annotated and fails nothing.
    default: "false"
  working-directory:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        ACCEPT_SHORTCUTS: ${{ inputs.accept-shortcuts }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
