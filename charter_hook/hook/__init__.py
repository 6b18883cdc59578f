"""Answers to the hook events of coding agents. Each agent has a module that reads its payloads."""
