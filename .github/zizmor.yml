rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions may follow a major tag. Anybody else's needs a commit.
        actions/*: ref-pin
  self-repository:
    # actionlint checks an action's inputs only under `uses: ./`.
    disable: true
