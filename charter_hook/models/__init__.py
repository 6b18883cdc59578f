"""The ways to reach a model: one small protocol, and one module a provider."""
