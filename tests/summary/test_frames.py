"""A summary's own words come from its language's file."""

import pytest

from charter_hook.summary.frame import frame_for, is_generated_summary


@pytest.mark.parametrize("language", ["en", "es", "pt", "fr", "de"])
def test_each_header_names_the_charter_and_is_recognised(language):
    header = frame_for(language).header.format(path="LOG.md")
    assert is_generated_summary(header)
    assert header.count("LOG.md") == 2


@pytest.mark.parametrize(("language", "word"), [("es", "Decidido"), ("ru", "Decided"), ("", "Decided")])
def test_english_serves_a_language_without_a_frame(language, word):
    assert frame_for(language).decided == word
