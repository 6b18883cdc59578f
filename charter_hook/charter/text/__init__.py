"""Handle plain text for the readers: words, sentences, dates, inline Markdown and each language's vocabulary."""
