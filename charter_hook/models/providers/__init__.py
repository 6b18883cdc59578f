"""Each module here calls one provider, through a class `Provider` that follows `protocol.Model`."""
