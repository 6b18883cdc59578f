"""One thin module a command. Each has `main(arguments) -> Exit`."""
