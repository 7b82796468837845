"""The paths of a tap through the view tree."""

import random

from droidconc.model.regions import regions
from droidconc.model.screen import Rect, Screen, Trait, Widget, Window

SHOWN = Trait.VISIBLE | Trait.ENABLED
WHOLE = Rect(0, 0, 24, 24)


def view(name, bounds, traits=SHOWN, children=()):
    return Widget(name, "", Rect(*bounds), traits, "", "", 0, tuple(children))


def screen_of(*roots):
    return Screen(WHOLE, tuple(Window(0, root, True, True, True) for root in roots), "", "")


def dispatch(widget, x, y):
    """The views that are offered a touch, as ViewGroup.dispatchTouchEvent goes, and whether one consumed it."""
    if Trait.VISIBLE not in widget.traits or not widget.bounds.contains(x, y):
        return [], False
    offered = []
    for child in reversed(widget.children):
        inside, consumed = dispatch(child, x, y)
        offered += inside
        if consumed:
            return offered, True
    return [*offered, widget], Trait.CLICKABLE in widget.traits


def random_view(chance, depth):
    left, top = chance.randrange(-4, 16), chance.randrange(-4, 16)
    traits = chance.choice([SHOWN, SHOWN, SHOWN | Trait.CLICKABLE, SHOWN | Trait.CUSTOM_TOUCH, Trait.CLICKABLE])
    children = [random_view(chance, depth - 1) for _ in range(chance.randrange(3) if depth else 0)]
    return view("v", (left, top, left + chance.randrange(20), top + chance.randrange(20)), traits, children)


def test_regions_tile_the_screen_and_agree_with_dispatch_at_every_pixel():
    chance = random.Random(0)
    for _ in range(40):
        root = view("root", WHOLE, children=[random_view(chance, 2) for _ in range(3)])
        found = regions(screen_of(root))
        assert sum(rect.area for region in found for rect in region.rects) == WHOLE.area
        for region in found:
            for left, top, right, bottom in region.rects:
                for offered, _ in (dispatch(root, x, y) for x in range(left, right) for y in range(top, bottom)):
                    assert offered[0] is region.widget
                    assert tuple(each for each in offered if each.traits != SHOWN) == region.handlers


def test_a_dialog_hides_the_activity_and_adds_its_outside():
    activity = view("activity", WHOLE, children=[view("behind", (0, 0, 4, 4), SHOWN | Trait.CLICKABLE)])
    found = regions(screen_of(view("dialog", (6, 6, 18, 18)), activity))
    assert [region.widget and region.widget.kind for region in found] == ["dialog", None]


def test_views_that_share_their_handlers_can_take_one_path():
    labels = [view("label", (0, top, 24, top + 4)) for top in (0, 8)]
    screen = screen_of(
        view("root", WHOLE, children=[*labels, view("button", (0, 16, 24, 20), SHOWN | Trait.CLICKABLE)])
    )
    assert (len(regions(screen)), len(regions(screen, by_handlers=True))) == (4, 2)
