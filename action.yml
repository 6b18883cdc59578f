name: charter-hook
description: Check or update the word-for-word summaries of your decision logs that coding agents load.
branding:
  icon: book-open
  color: blue

inputs:
  mode:
    description: "`check` fails if a summary is stale. `update` regenerates it and commits to the branch."
    default: check
  anthropic-api-key:
    description: Lets Claude rank the decisions with `update`, and judge with `audit`.
    default: ""
  gemini-api-key:
    description: Lets Gemini review the ranking, or rank and audit alone.
    default: ""
  github-token:
    description: Pushes the commit and writes the comment.
    default: ${{ github.token }}
  comment:
    description: Keep one comment on the pull request, with the rules that changed and those that govern its files.
    default: "false"
  audit:
    description: "`true` sends the pull request's changes to a model, and marks the lines that seem to break a decision. `strict` also fails on a finding, or if it could not audit."
    default: "false"
  strict:
    description: Also fail when a model fails, or an entry has not been ranked by one.
    default: "false"
  fail-on-notices:
    description: Also fail when something in a charter was not understood. Otherwise that is a warning.
    default: "false"
  paths:
    description: The charters to work on, one a line. By default, all of them.
    default: ""
  ranker:
    description: PROVIDER[:MODEL], or `offline`. Overrides .charter-hook.yaml.
    default: ""
  reviewer:
    description: PROVIDER[:MODEL], or `none`. Overrides .charter-hook.yaml.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: "."
  python:
    description: A Python 3.11+ to use instead of setting one up. If it has this version of charter-hook, nothing is installed.
    default: ""

outputs:
  fresh:
    description: "`true` if every summary is fresh when the step ends."
    value: ${{ steps.main.outputs.fresh }}
  stale:
    description: The paths that are still stale, as a JSON list.
    value: ${{ steps.main.outputs.stale }}
  pending:
    description: How many entries no model has ranked.
    value: ${{ steps.main.outputs.pending }}
  mode:
    description: The mode that ran. It is `check` where `update` could not push.
    value: ${{ steps.main.outputs.mode }}
  commit:
    description: The commit that `update` pushed, or empty.
    value: ${{ steps.main.outputs.commit }}
  files:
    description: The files in that commit, as a JSON list.
    value: ${{ steps.main.outputs.files }}
  comment-url:
    description: The address of the comment, or empty.
    value: ${{ steps.main.outputs.comment-url }}
  audited:
    description: With `audit`, `true` if the pull request's audit is whole.
    value: ${{ steps.main.outputs.audited }}
  findings:
    description: With `audit`, how many lines seem to break a decision. An audit that is not whole never gives 0.
    value: ${{ steps.main.outputs.findings }}
  sarif:
    description: With `audit`, the path of a SARIF file that holds the findings and waivers.
    value: ${{ steps.main.outputs.sarif }}

runs:
  using: composite
  steps:
    # A policy of pinned actions covers this one too, even where it is skipped.
    - id: python
      if: inputs.python == ''
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # `-I` keeps Python from importing the pull request's files. This step is given no key and no token.
    # Alpine has no bash. Outside a hosted runner's tool cache, the Python set up above must be told where libpython is.
    - id: install
      name: Install charter-hook
      shell: ${{ runner.os == 'Windows' && 'bash' || 'sh' }}
      working-directory: ${{ runner.temp }}
      env:
        CHARTER_HOOK_PYTHON: ${{ inputs.python || steps.python.outputs.python-path }}
        CHARTER_HOOK_SET_UP: ${{ runner.os == 'Linux' && steps.python.outputs.python-path || '' }}
      run: |
        [ -z "$CHARTER_HOOK_SET_UP" ] || export LD_LIBRARY_PATH="${CHARTER_HOOK_SET_UP%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        exec "$CHARTER_HOOK_PYTHON" -I -X utf8 "$GITHUB_ACTION_PATH/charter_hook/github/install.py"

    # The audit's verdicts from the last push. They are signed, so nothing else that writes to the cache can plant one.
    - id: restore
      if: inputs.audit != 'false' && github.event.pull_request
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/charter-hook-verdicts
        key: charter-hook-${{ github.job }}-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: charter-hook-${{ github.job }}-${{ github.event.pull_request.number }}-

    - id: main
      name: Run charter-hook
      shell: ${{ runner.os == 'Windows' && 'bash' || 'sh' }}
      working-directory: ${{ inputs.working-directory }}
      env:
        CHARTER_HOOK_PYTHON: ${{ steps.install.outputs.python }}
        CHARTER_HOOK_SET_UP: ${{ runner.os == 'Linux' && steps.python.outputs.python-path || '' }}
        CHARTER_HOOK_MODE: ${{ inputs.mode }}
        CHARTER_HOOK_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        CHARTER_HOOK_GEMINI_API_KEY: ${{ inputs.gemini-api-key }}
        CHARTER_HOOK_GITHUB_TOKEN: ${{ inputs.github-token }}
        CHARTER_HOOK_COMMENT: ${{ inputs.comment }}
        CHARTER_HOOK_AUDIT: ${{ inputs.audit }}
        CHARTER_HOOK_STRICT: ${{ inputs.strict }}
        CHARTER_HOOK_FAIL_ON_NOTICES: ${{ inputs.fail-on-notices }}
        CHARTER_HOOK_PATHS: ${{ inputs.paths }}
        CHARTER_HOOK_RANKER: ${{ inputs.ranker }}
        CHARTER_HOOK_REVIEWER: ${{ inputs.reviewer }}
        # Or Windows would run a git.exe that the pull request added.
        NoDefaultCurrentDirectoryInExePath: "1"
      run: |
        [ -z "$CHARTER_HOOK_SET_UP" ] || export LD_LIBRARY_PATH="${CHARTER_HOOK_SET_UP%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        exec "$CHARTER_HOOK_PYTHON" -I -X utf8 -m charter_hook action

    - id: save
      if: ${{ !cancelled() && steps.main.outputs.sarif != '' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/charter-hook-verdicts
        key: ${{ steps.restore.outputs.cache-primary-key }}
