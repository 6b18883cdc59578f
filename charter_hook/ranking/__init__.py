"""Puts the entries of a charter in order, with models or without, and keeps that order in the lock."""
