"""Who may see what.

The model can reword anything that it has read. So no rule here looks for labelled text in a call: once the acting model
has seen a labelled result, whatever it writes is held to that result's readers.

1. `labels` gives a result its `Restriction`.
2. `seen` files the restrictions of what the model has seen, so that a check is a few look-ups however many there are.
3. `recipients` says whom a call reaches.
4. `users_word` knows the two ways in which the user lifts a restriction. The third is an approval, which `seen` keeps.
5. `places` says where private data came from, and whether the place that a call posts to is public.
6. `rules` has `audience` and `volume`, and `forbidden` has the rule of that name.
7. `own_words` holds a title, or what a page's form is told, to what the user typed.
"""
