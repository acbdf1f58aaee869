"""Small corpora that the tests of the editor and of the protocol share."""

from itertools import product

OPENINGS = ["show a", "find a", "any good", "i want a", "play some", "list every", "rent one", "is there a"]
# Evidence enough that `movie` stays outside GENRE.
MOVIES = "".join(
    f"{opening} {{ GENRE {genre} }} movie -> find\n"
    for opening, genre in product(OPENINGS, ["horror", "comedy", "war"])
)
CITIES = ["oslo", "rome", "paris", "lima", "new york", "cairo", "delhi", "quito"]
# Enough for a tagger to be sure of.
TRAVEL = "".join(
    f"{opening} {{ CITY {city} }}{ending} -> {intent}\n"
    for (opening, intent), city, ending in product(
        [("fly to", "book"), ("a ticket to", "book"), ("weather in", "forecast"), ("will it rain in", "forecast")],
        CITIES,
        ["", " please", " on { DAY monday }", " on { DAY friday }"],
    )
)
