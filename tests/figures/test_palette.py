import numpy as np
import pytest

from bandit_desktop.figures.palette import DARK, LIGHT, dash_of, marker_of, rgb


def contrast(*colours):
    """As the Web Content Accessibility Guidelines define it."""
    channels = np.array([rgb(colour) for colour in colours]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ (0.2126, 0.7152, 0.0722))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("role", ["ink", "muted", "accent", "warning", "error"])
def test_text_is_legible(palette, role):
    assert contrast(palette.resolve(role), palette.paper) >= 4.5
    assert contrast(palette.resolve(role), palette.window) >= 4.5


@pytest.mark.parametrize("cue", [dash_of, marker_of])
def test_a_second_cue_tells_32_series_apart(cue):
    assert len({(LIGHT.resolve(series), cue(series)) for series in range(32)}) == 32


def test_missing_cells_are_transparent():
    assert LIGHT.shades(np.array([0, np.nan, 1]))[:, 3].tolist() == [255, 0, 255]
    assert (LIGHT.regions(np.array([-1, 0, 9]))[:, 3] > 0).tolist() == [False, True, True]
