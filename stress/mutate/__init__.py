"""Takes each rule and each condition out of a part of the core in turn, and looks for a test that then fails.

The source is rewritten as it is imported, with a switch at each condition. No file changes, and one process runs all.
`parts` says what is rewritten, `switches` does it, and `trial` runs the tests.
"""
