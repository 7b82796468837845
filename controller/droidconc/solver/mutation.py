"""Changes a character or two at a time, and keeps what does no harm. It meets check sums on which Z3 gives up."""

import string
from random import Random

from droidconc.model.expr import Model, parts_of
from droidconc.solver.distance import Distance

_CLASSES = (string.digits, string.ascii_uppercase, string.ascii_lowercase)
_OPERATIONS = 400_000  # To evaluate in all, which takes about a quarter of a second.
_MOST_TRIALS = 4000


def mutate(distance: Distance, start: Model) -> Model | None:
    places = [
        (variable, position, letters)
        for variable, text in start.items()
        if isinstance(text, str)
        for position, letter in enumerate(text)
        for letters in _CLASSES
        if letter in letters
    ]
    chance, model, best = Random(0), start, distance(start)
    for _ in range(min(_MOST_TRIALS, _OPERATIONS // len(parts_of(distance.constraints))) if places else 0):
        trial = dict(model)
        for variable, position, letters in chance.choices(places, k=chance.randint(1, 3)):
            text = str(trial[variable])
            trial[variable] = text[:position] + chance.choice(letters) + text[position + 1 :]
        if (gap := distance(trial)) <= best:
            model, best = trial, gap
            if not best:
                return model
    return None
