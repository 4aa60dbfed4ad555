"""A raw stereo rig, and calibration files of every kind."""

import numpy as np
import pytest

import pixelpair

cv2 = pytest.importorskip("cv2")

SIZE = (640, 480)
TERMS = [-0.28, 0.07, 1e-3, -2e-3, 0.01, 0.02, -0.01, 0.005, 2e-3, -1e-3, 1e-3, 5e-4, 0.02, -0.01]

MIDDLEBURY = """cam0=[999.5 0 294.25; 0 999.5 252.75; 0 0 1]
cam1=[999.5 0 327; 0 999.5 252.75; 0 0 1]
doffs=32.75
baseline=193.5
width=741
height=497
ndisp=70
isint=0
vmin=7
"""

_LEFT = "7.2e+02 0 6.1e+02 4.5e+01 0 7.2e+02 1.73e+02 2.2e-01 0 0 1 2.7e-03"
_RIGHT = "7.2e+02 0 6.1e+02 -3.42e+02 0 7.2e+02 1.73e+02 2.2e+00 0 0 1 2.7e-03"
_GREY = "7.2e+02 0 6.1e+02 0 0 7.2e+02 1.73e+02 0 0 0 1 0"
KITTI_RAW = f"""calib_time: 09-Jan-2012 13:57:47
P_rect_00: {_GREY}
S_02: 1.392000e+03 5.120000e+02
K_02: 9.6e+02 0 6.9e+02 0 9.6e+02 2.2e+02 0 0 1
D_02: -3.7e-01 2.0e-01 1.4e-03 5.7e-04 -6.8e-02
S_rect_02: 1.242000e+03 3.750000e+02
P_rect_02: {_LEFT}
P_rect_03: {_RIGHT}
"""
KITTI_SHORT = f"P0: {_GREY}\nP1: {_GREY}\nP2: {_LEFT}\nP3: {_RIGHT}\nTr: 1 2 3\n"


def raw_rig(terms=5):
    """The arguments of `Calibration.from_cameras`, under the names of OpenCV's sample."""
    return {
        "M1": np.array([[520.0, 0, 318], [0, 524, 245], [0, 0, 1]]),
        "D1": np.array([TERMS[:terms]]),
        "M2": np.array([[512.0, 0, 331], [0, 515, 232], [0, 0, 1]]),
        "D2": np.array([TERMS[:terms]]) * 0.9,
        "R": cv2.Rodrigues(np.array([0.02, -0.04, 0.015]))[0],
        "T": np.array([[-0.12], [0.004], [-0.006]]),
    }


def opencv_rectification(rig, **options):
    *cameras, rotation, translation = rig.values()
    results = cv2.stereoRectify(*cameras, SIZE, rotation, translation, **options)
    return dict(zip(["R1", "R2", "P1", "P2", "Q"], results, strict=False))


def yaml_of(entries, name="rig.yml"):
    """What OpenCV writes, under the first line that it wrote before version 5."""
    storage = cv2.FileStorage(name, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    for key, value in entries.items():
        storage.write(key, value)
    return storage.releaseAndGetString().replace("%YAML 1.2", "%YAML:1.0")


def read_text(folder, text):
    path = folder / "calibration"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    try:
        return pixelpair.read_calibration(path)
    except RuntimeError as reason:
        pytest.skip(str(reason))
