"""A proxy in front of a model's API. It sees the user's words, each result and each proposed call.

    app, exchange      HTTP: the routes, and one request from its body to its last byte
    upstream           the model's API
    caller, turn       whose request it is, and which conversation it goes on with
    history, progress  how much of a conversation has been read
    prompt             what is new in a request goes to the broker
    parsing, recent    what is not new costs little
    outbound           what the model gets: labels, handles, Sayso's notes, and the rounds that the client lacks
    judging            an answer's calls go to the broker
    expansions         quarantined text that the client was given does not come back to the model
    apis               each API's own shapes, and an answer's text on its way through the reply filter

Requests and answers are parsed and written anew, so the other side reads what Sayso read and nothing else.
"""
