"""Plays a short conversation."""


def play(chat, steps):
    """Texts take turns, the user's first. A tuple is a call that ran."""
    speakers = [chat.user, chat.reply]
    for step in steps:
        if isinstance(step, tuple):
            chat.result(*step, "done")
        else:
            speakers[0](step)
            speakers.reverse()
    return chat
