"""Words, sentences and dates, whatever they stand in."""
