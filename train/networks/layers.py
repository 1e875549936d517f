"""The residual backbone that all three networks share. It imports PyTorch."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn


def convolution(inputs: int, outputs: int, side: int = 3, stride: int = 1) -> nn.Sequential:
    """A `side` × `side` convolution from `inputs` to `outputs` channels, with batch normalisation."""
    padding = (side - stride + 1) // 2
    return nn.Sequential(nn.Conv2d(inputs, outputs, side, stride, padding, bias=False), nn.BatchNorm2d(outputs))


class ResidualBlock(nn.Module):
    """Two 3 × 3 convolutions of `width` channels, added to their input (He and others, 2016)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = convolution(width, width), convolution(width, width)
        nn.init.constant_(self.second[1].weight, 0.3)  # type: ignore[arg-type]  # near the identity, it starts to learn sooner

    def forward(self, maps: Tensor) -> Tensor:
        return self.second(self.first(maps).relu_()).add_(maps).relu_()


class Backbone(nn.Module):
    """Stages that each halve the resolution, after a first one that divides it by `stem_stride`.

    Args:
        widths: Each stage's channels.
        blocks: Each stage's number of residual blocks.
        stem_stride: 2 or 4.
    """

    def __init__(self, widths: Sequence[int], blocks: Sequence[int], stem_stride: int) -> None:
        super().__init__()
        entries = [convolution(3, widths[0], stem_stride + 2, stem_stride)]
        entries += [convolution(narrow, wide, 3, 2) for narrow, wide in pairwise(widths)]
        self.stages = nn.ModuleList(
            nn.Sequential(entry, nn.ReLU(inplace=True), *(ResidualBlock(width) for _ in range(count)))
            for entry, width, count in zip(entries, widths, blocks, strict=True)
        )

    def forward(self, images: Tensor) -> list[Tensor]:
        """Each stage's maps, from (N, 3, H, W) images that `normalized` gave."""
        maps = [images]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        return maps[1:]


def normalized(images: Tensor) -> Tensor:
    """(N, H, W, 3) bytes as (N, 3, H, W) values from −2 to 2, still with the channels last in memory."""
    device = images.device.type
    dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else torch.float32
    return (images.permute(0, 3, 1, 2).to(dtype) - 128) / 64
