"""One module a provider, named after it, with a `Provider` class that is a `protocol.Model`."""
