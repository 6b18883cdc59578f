"""Keep a short, word-for-word summary of a decision log for coding agents.

The command line is the public interface. The modules of this package are internal.
"""

__version__ = "0.3.0"
