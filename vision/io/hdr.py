"""Colours that a file states by code points (ITU-T H.273), HDR among them, as 8-bit sRGB."""

from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from petrilens.vision.sight import Floats, Pixels

SDR_WHITE = 203.0
"""The brightness of white paper in an HDR picture, in cd/m² (ITU-R BT.2408)."""

KNEE = 0.6
"""The share of that white from which highlights are compressed."""

_LINEAR, _PQ, _HLG = 8, 16, 18
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_TO_SRGB = MappingProxyType(
    {
        9: ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),
        12: ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0983)),
    }
)
"""From linear BT.2020 and Display P3."""


class CodePoints(NamedTuple):
    """The numbers of a picture's primaries and of its transfer function."""

    primaries: int = 1
    transfer: int = 13

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (_PQ, _HLG)

    @property
    def is_srgb(self) -> bool:
        """Whether the values can be shown as they are."""
        return not (self.is_hdr or self.transfer == _LINEAR or self.primaries in _TO_SRGB)


def as_srgb(signal: Floats, colours: CodePoints) -> Pixels:
    """(height, width, 3) sRGB pixels from a signal in 0..1 of that shape."""
    light = _light(signal, colours.transfer)
    if colours.primaries in _TO_SRGB:
        light = light @ np.array(_TO_SRGB[colours.primaries], np.float32).T
    return encoded(_compressed(light) if colours.is_hdr else light)


def encoded(light: Floats) -> Pixels:
    """Linear light, in which white is 1, under sRGB's transfer function."""
    light = light.clip(0, 1)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * signal), np.uint8)


def _light(signal: Floats, transfer: int) -> Floats:
    """The light that a display gives, in units of SDR's white (ITU-R BT.2100)."""
    if transfer == _LINEAR:
        return signal
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        return np.asarray(ratio ** (16384 / 2610) * (10_000 / SDR_WHITE))
    if transfer == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, bright)
        return np.asarray(scene * (scene @ _LUMINANCE)[..., None] ** 0.2 * (1000 / SDR_WHITE))
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _compressed(light: Floats) -> Floats:
    """The light with its highlights rolled off, so that the picture's peak becomes white."""
    brightest = light.max(axis=-1, keepdims=True)
    peak = (max(float(np.percentile(brightest, 99.5)), 1) - KNEE) / (1 - KNEE)
    over = np.maximum(brightest - KNEE, 0) / (1 - KNEE)
    rolled = KNEE + (1 - KNEE) * over * (1 + over / peak**2) / (1 + over)
    return np.asarray(light * (rolled / np.maximum(brightest, KNEE)))
