# `always_run`, because pre-commit passes no deleted files. A commit that touches no charter ends at once.
- id: charter-hook
  name: charter-hook
  description: Regenerate the summary of each decision log that this commit changes.
  entry: charter-hook run --staged
  language: python
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: charter-hook-check
  name: charter-hook check
  description: Fail if a decision log's summary is stale. Needs no key and writes nothing.
  entry: charter-hook check --staged
  language: python
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

# `verbose`, because pre-commit hides what a passing hook prints, and this one only advises.
- id: charter-hook-audit
  name: charter-hook audit
  description: Send the staged change to a model, and show the decisions that it seems to break.
  entry: charter-hook audit --staged
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
