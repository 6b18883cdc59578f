"""Reach a model: one small protocol, and one module for each provider."""
