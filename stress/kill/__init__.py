"""Kills Sayso's processes at random moments while an agent works through them, and then compares the books.

`agent` has the conversation and `books` what must hold after it. `ways/` has a client for each way into Sayso, whose
processes come from `nursery` and are ended by `killer`.
"""
