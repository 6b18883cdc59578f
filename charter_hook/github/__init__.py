"""The GitHub Action. It gets its verdicts and its files from `charter-hook check` and `run`."""
