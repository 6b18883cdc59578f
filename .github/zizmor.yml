rules:
  unpinned-uses:
    config:
      policies:
        # The manual's workflows name it by tag. Every other action needs a commit.
        actions/checkout: ref-pin
        "*": hash-pin
  self-repository:
    # actionlint checks an action's inputs only under `uses: ./`.
    disable: true
