"""DETR's ResNet-50 as an ONNX graph, written from the checkpoint's weights.

In int8 the activations stay bytes from the pixels to the last block. Each channel has its own step,
which costs nothing: the convolutions on either side take it into their weights.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from petrilens.vision.graph import FUSED, Graph
from petrilens.vision.quantisation import Inputs, to_int8
from petrilens.vision.sight import Floats

PREFIX = "model.backbone.conv_encoder.model."
BLOCKS = (3, 4, 6, 3)

MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255
GREY = 116
"""The byte that stands for 0 in the input, and so pads it: about the mean colour."""

EVENNESS = 0.5
"""A channel's step grows with its range to this power. At 1 the weights lose too much."""

_ONE = np.array(1, np.float32)


@dataclass(frozen=True, eq=False)
class Activation:
    """A tensor of (1, channels, rows, columns), and its channels' means on the sample photos.

    In int8 it holds (byte − `zero`) × `scale` × each channel's `profile`.
    """

    tensor: str
    mean: Floats
    profile: Floats
    scale: float = 1.0
    zero: int = 0

    @property
    def operands(self) -> tuple[str, Floats, NDArray[np.uint8]]:
        return self.tensor, np.array(self.scale, np.float32), np.array(self.zero, np.uint8)


class Backbone(Graph):
    def features(self, pixels: str) -> str:
        """From (1, 3, rows, columns) in 0..255 to (1, 2048, rows / 32, columns / 32)."""
        x = self._stem(pixels)
        for stage, blocks in enumerate(BLOCKS, 1):
            names = [f"layer{stage}.{block}" for block in range(blocks)]
            # Sums need one profile on both sides, so a whole stage shares it.
            profile = self._profile(*names)
            for name in names:
                x = self._block(x, name, profile)
        if not self.inputs:
            return x.tensor
        floats = self.node("DequantizeLinear", *x.operands)
        return self.node("Mul", floats, x.profile[:, None, None])

    def _stem(self, pixels: str) -> Activation:
        kernel, bias = self._folded("conv1", "bn1")
        kernel = kernel / DEVIATION[:, None, None]
        bias = bias + kernel.sum(axis=(2, 3)) @ (GREY - MEAN)
        if self.inputs:
            tensor = self.node("QuantizeLinear", pixels, _ONE, np.array(0, np.uint8))
        else:
            tensor = self.node("Sub", pixels, np.array(GREY, np.float32))
        x = Activation(tensor, MEAN - GREY, np.ones(3, np.float32), zero=GREY)
        x = self._convolve(x, "stem", kernel, bias, stride=2)
        pooled = self.node("MaxPool", x.tensor, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        return self._activation(pooled, "pooled", x.profile, x.scale)

    def _block(self, x: Activation, name: str, profile: Floats) -> Activation:
        """A bottleneck. The first of a stage has a convolution as its shortcut."""
        first = name.endswith(".0")
        stride = 2 if first and name != "layer1.0" else 1
        y = x
        for number, its_stride, sum_profile in ((1, 1, None), (2, stride, None), (3, 1, profile)):
            layer = self._folded(f"{name}.conv{number}", f"{name}.bn{number}")
            y = self._convolve(y, f"{name}.conv{number}", *layer, its_stride, sum_profile)
        if first:
            layer = self._folded(f"{name}.downsample.0", f"{name}.downsample.1")
            x = self._convolve(x, f"{name}.shortcut", *layer, stride, profile)
        if not self.inputs:
            total = self.node("Relu", self.node("Add", x.tensor, y.tensor))
            return self._activation(total, name, profile)
        out = self._activation("", name, profile)
        total = self.node("QLinearAdd", *x.operands, *y.operands, *out.operands[1:], domain=FUSED)
        return self._activation(total, name, profile)

    def _folded(self, convolution: str, norm: str) -> tuple[Floats, Floats]:
        """A kernel of (outputs, inputs, rows, columns) and a bias, with the batch norm in them."""
        gain, bias, mean, variance = (
            self.weights[f"{PREFIX}{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / np.sqrt(variance + 1e-5)
        kernel = self.weights[f"{PREFIX}{convolution}.weight"]
        return kernel * gain[:, None, None, None], bias - mean * gain

    def _convolve(
        self,
        x: Activation,
        tap: str,
        kernel: Floats,
        bias: Floats,
        stride: int,
        sum_profile: Floats | None = None,
    ) -> Activation:
        """A convolution and a ReLU. One that feeds a sum has that sum's profile, and no ReLU."""
        shape = {"strides": [stride] * 2, "pads": [kernel.shape[-1] // 2] * 4}
        profile = self._profile(tap) if sum_profile is None else sum_profile
        if not self.inputs:
            y = self.node("Conv", x.tensor, kernel, bias, **shape)
            return self._activation(
                self.node("Relu", y) if sum_profile is None else y, tap, profile
            )
        integers, steps, offsets = _int8_kernel(
            x, kernel / profile[:, None, None, None], bias / profile
        )
        zeros, out = np.zeros(len(steps), np.int8), self._activation("", tap, profile)
        _, scale, zero = out.operands
        y = self.node(
            "QLinearConv", *x.operands, integers, steps, zeros, scale, zero, offsets, **shape
        )
        return self._activation(y, tap, profile)

    def _profile(self, *taps: str) -> Floats:
        """The relative steps of the channels. One that the samples hardly use gets the median."""
        if not self.inputs:
            return _ONE
        reach: Floats = Inputs.joined([self.inputs[tap] for tap in taps]).high
        usual = float(np.median(reach[reach > 0]))
        return reach.clip(usual) ** np.float32(EVENNESS)

    def _activation(self, tensor: str, tap: str, profile: Floats, scale: float = 0) -> Activation:
        """A tensor whose bytes span what `tap` held. With no negatives, saturation is its ReLU."""
        if not self.inputs:
            self.taps[tap] = self.node("Transpose", tensor, perm=[0, 2, 3, 1])
            return Activation(tensor, _ONE, profile)
        seen = self.inputs[tap]
        low, high = min(float((seen.low / profile).min()), 0), float((seen.high / profile).max())
        scale = scale or (high - low) / 255
        return Activation(tensor, seen.mean, profile, scale, round(-low / scale))


def _int8_kernel(
    x: Activation, kernel: Floats, bias: Floats
) -> tuple[NDArray[np.int8], Floats, NDArray[np.int32]]:
    """The kernel over the bytes of `x` in int8, each output channel's step, and the bias."""
    # The runtime multiplies in the order of rows, columns and input channels.
    scaled: Floats = kernel.transpose(2, 3, 1, 0) * x.profile[:, None]
    matrix = scaled.reshape(-1, len(bias))
    padded, steps = to_int8(np.pad(matrix, ((0, len(matrix) % 2), (0, 0))))
    rounded: Floats = padded[: len(matrix)].reshape(scaled.shape) * steps
    # The bias takes up what rounding the kernel does to the mean input.
    errors: Floats = (scaled - rounded).sum(axis=(0, 1))
    offsets: Floats = (bias + x.mean / x.profile @ errors) / np.float32(x.scale)
    # A channel whose kernel is all but nothing still needs its bias to fit in 32 bits.
    steps = np.maximum(steps, np.abs(offsets) / 2**30)
    integers = np.rint(rounded / steps).astype(np.int8).transpose(3, 2, 0, 1)
    return np.ascontiguousarray(integers), steps, np.rint(offsets / steps).astype(np.int32)
