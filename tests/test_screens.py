"""What is made of a view tree: the parts that rules forbid, and the place that it is."""

from droidconc.model.event import Event, Locator
from droidconc.model.place import place_of
from droidconc.model.screen import Rect, Screen, Trait, Widget, Window
from droidconc.steering.guard import Guard
from droidconc.steering.rules import Steering

WHOLE = Rect(0, 0, 100, 100)


def view(top, bottom, traits=0, text="", *children, name=""):
    shown = Trait.VISIBLE | Trait.ENABLED | traits
    return Widget("View", name, Rect(0, top, 100, bottom), shown, text, "", 0, children, 0)


def rows(*labels):
    found = (view(20 * n, 20 * n + 20, 0, "", view(20 * n, 20 * n + 5, 0, label)) for n, label in enumerate(labels))
    return view(0, 100, Trait.LIST | Trait.SCROLLABLE, "", *found)


def screen_of(*roots):
    return Screen(WHOLE, tuple(Window(0, root, True, True, True) for root in roots), "", "")


def allows(screen, event):
    return Guard(Steering(widgets=["Log out"])).allows(event, screen, "Main")


def forbidden(screen):
    return [y for y in range(100) if not allows(screen, Event.of("tap", x=50, y=y))]


def test_a_label_forbids_its_row_and_its_list_still_scrolls():
    screen = screen_of(rows("Help", "Log out", "About"))
    assert forbidden(screen) == list(range(20, 40))
    listed = Locator.of(screen.widgets[0], screen)
    assert allows(screen, Event.of("scroll", listed, x=50, y=30, to_x=50, to_y=90))
    assert not allows(screen, Event.of("scroll", listed, x=50, y=30, to_x=50, to_y=32))
    assert not allows(screen, Event.of("pair", listed, x=50, y=10, to_x=50, to_y=30))
    assert allows(screen, Event.of("pair", listed, x=50, y=10, to_x=50, to_y=50))
    assert not allows(screen, Event.of("swipe", listed, x=50, y=30, to_x=0, to_y=30))


def test_a_button_inside_what_is_forbidden_by_a_label_is_free():
    card = view(0, 50, Trait.CLICKABLE, "", view(0, 10, 0, "Log out"), view(30, 50, Trait.CLICKABLE, "Help"))
    assert forbidden(screen_of(view(0, 100, 0, "", card))) == list(range(30))


def test_a_dialog_in_front_frees_the_screen():
    screen = screen_of(view(0, 100, Trait.CLICKABLE, "OK"), rows("Log out"))
    assert not forbidden(screen)
    assert allows(screen, Event.of("key", key=66))


def test_screens_that_differ_only_in_their_data_are_one_place():
    def dialog(title):
        return screen_of(view(0, 50, 0, "", view(0, 9, 0, title, name="title")), rows())

    def menu(*labels):
        return screen_of(rows(*labels), rows())

    screens = [
        screen_of(rows("a")),
        screen_of(rows("b", "c")),
        dialog("Rename a"),
        dialog("Rename b"),
        dialog("Delete"),
    ]
    screens += [menu("Cut", "Copy"), menu("Copy", "Paste"), menu("Settings")]
    places = [place_of(screen, "Main") for screen in screens]
    assert [place.among(places) for place in places] == [0, 0, 2, 2, 4, 5, 5, 7]
