"""Screenshots: which Steps of a replay get one, and what is done to it before it leaves the runner."""

from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image

from droidconc.model.place import Place, place_of
from droidconc.model.screen import Screen
from droidconc.model.step import Step
from droidconc.steering.secrets import is_private

MAX_PLACES = 120
_LONGEST_SIDE = 640
_QUALITY = 70


@dataclass
class Camera:
    """It is data, since the replay may run in another process."""

    known: list[Place] | None = None  # Other places get a screenshot when they are first seen.
    steps: range = field(default=range(0))  # And so do these Steps, of which the launch is 0.

    def wants(self, position: int, step: Step) -> bool:
        place = None if step.ends_run else place_of(step.screen, step.activity)
        if place and self.known is not None and len(self.known) < MAX_PLACES and place.among(self.known) is None:
            self.known.append(place)
            return True
        return place is not None and position in self.steps


def developed(data: bytes, screen: Screen) -> bytes:
    """A small WebP, with passwords and secrets painted over."""
    try:
        image = Image.open(BytesIO(data), formats=["JPEG", "PNG"]).convert("RGB")
    except OSError, Image.DecompressionBombError:  # A device gives nothing for a window that is secure.
        return b""
    for window in screen.windows:
        for widget in filter(is_private, window.root.walk()):
            if widget.bounds.area:
                image.paste("#444", widget.bounds)
    image = image.crop(screen.bounds)
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(small := BytesIO(), "WEBP", quality=_QUALITY, method=1)
    return small.getvalue()
