"""Rebuild body.npz: python -m facewright.assets.body.build anny-0.6.2-py3-none-any.whl"""

import argparse
from pathlib import Path

import numpy as np

from facewright.assets.body.hand import build_hand
from facewright.assets.body.rig import Rig
from facewright.assets.body.trunk import build_trunk

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    rig = Rig(parser.parse_args().wheel)
    np.savez(Path(__file__).with_name("body.npz"), **build_trunk(rig), **build_hand(rig))
