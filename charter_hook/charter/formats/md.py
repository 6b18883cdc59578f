"""Markdown, which the readers take as it is."""


def as_markdown(text: str) -> str:
    return text
