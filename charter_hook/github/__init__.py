"""The GitHub Action. It does its work by running `charter-hook check`, `run` and `audit`."""
