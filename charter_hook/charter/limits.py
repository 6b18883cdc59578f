"""How large a charter may be. The largest real log met is 2.5 MB."""

MAX_BYTES = 20_000_000
MAX_ENTRIES = 50_000
MAX_NESTING = 100
MAX_ALIASED_CHARACTERS = 2_000_000  # what YAML aliases may add to a file, once expanded
