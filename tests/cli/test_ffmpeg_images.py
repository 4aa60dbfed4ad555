"""BMP, Netpbm, TIFF and WebP, which ffmpeg decodes, against Pillow."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from cli_support import assert_same, loaded, photo, refused, report, write_rgb
from PIL import Image, ImageOps

ORIENTATION_TAG = 0x112


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("BMP", "RGB", {}),
        ("PPM", "RGB", {}),
        ("PPM", "L", {}),
        ("TIFF", "L", {}),
        ("TIFF", "RGBA", {"compression": "tiff_lzw"}),
        ("TIFF", "RGB", {"compression": "tiff_adobe_deflate", "tiffinfo": {317: 2, 65000: "x"}}),
        ("WEBP", "RGB", {"lossless": True}),
    ],
)
def test_lossless_files_give_their_pixels_whatever_their_name(kind, mode, options):
    image = Image.fromarray(photo()).convert(mode)
    image.save("http:%d 'a'.png", format=kind, **options)
    assert_same(loaded("http:%d 'a'.png", "image"), np.asarray(image))


def test_palette_bmp_and_lossy_webp():
    Image.fromarray(photo()).quantize().save("a.bmp")
    assert_same(loaded("a.bmp", "image")[..., :3], np.asarray(Image.open("a.bmp").convert("RGB")))
    Image.fromarray(photo()).save("a.webp", quality=90)
    assert np.abs(loaded("a.webp", "image") - np.asarray(Image.open("a.webp"), int)).mean() < 2


@pytest.mark.parametrize("name", ["a.tif", "a.pgm"])
def test_16_bits_are_kept_and_are_not_taken_for_disparity(name):
    deep = np.random.default_rng(0).integers(0, 2**16, (13, 19), np.uint16)
    write_rgb(name, deep)
    assert_same(loaded(name, "image"), deep)
    assert report("info", name)["content"] == "image"


@pytest.mark.parametrize("name", ["a.tif", "a.webp"])
def test_orientation(name):
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = 6
    Image.fromarray(photo()).save(name, exif=exif, lossless=True)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(name)))
    assert upright.shape[0] == 67
    assert_same(loaded(name, "image"), upright)


def test_a_webp_whose_exif_starts_as_in_a_jpeg():
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = 6
    # Pillow drops one such start.
    Image.fromarray(photo()).save("a.webp", exif=b"Exif\0\0" + exif.tobytes(), lossless=True)
    assert b"Exif\0\0" in Path("a.webp").read_bytes()
    assert_same(loaded("a.webp", "image"), np.rot90(photo(), -1))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: tifffile.imwrite("a", photo(), tile=(16, 16)), "tiled"),
        (lambda: tifffile.imwrite("a", photo(), bigtiff=True), "BigTIFF"),
        (lambda: tifffile.imwrite("a", photo()[..., 0].astype(np.int16)), "signed"),
        (lambda: tifffile.imwrite("a", photo().astype(">f2"), photometric="rgb"), "floating"),
        (lambda: Image.fromarray(photo()).save("a", "TIFF", compression="jpeg"), "JPEG"),
        (lambda: Path("a").write_bytes(b"P5\r\n2 1\r\n255\r\nab"), "CRLF"),
    ],
)
def test_what_ffmpeg_would_quietly_get_wrong_is_refused(write, cause):
    write()
    assert cause in refused("convert", "a", "out.png", status=1)


def test_an_animated_webp_is_refused():
    first, second = Image.fromarray(photo()), Image.fromarray(photo()[::-1])
    first.save("a.webp", save_all=True, append_images=[second])
    assert "animation" in refused("convert", "a.webp", "out.png", status=1)


@pytest.mark.parametrize("name", ["a.bmp", "a.ppm", "a.tif", "a.webp"])
def test_truncated(name):
    Image.fromarray(photo()).save(name)
    os.truncate(name, Path(name).stat().st_size - 100)
    assert "truncated" in refused("convert", name, "out.png", status=1)


def test_a_huge_header_is_refused():
    Image.fromarray(photo()).save("a.bmp")
    file = bytearray(Path("a.bmp").read_bytes())
    struct.pack_into("<ii", file, 18, 60000, 60000)
    Path("a.bmp").write_bytes(file)
    assert "60000x60000" in refused("info", "a.bmp", status=1)


@pytest.mark.parametrize("kind", ["BMP", "PPM", "TIFF"])
def test_a_size_that_the_file_cannot_hold_is_refused_before_ffmpeg_starts(kind):
    Image.fromarray(photo()).save("a", kind)
    file = Path("a").read_bytes().replace(b"67 45", b"16000 16000")
    for side in (67, 45):
        file = file.replace(struct.pack("<I", side), struct.pack("<I", 16000), 1)
    Path("a").write_bytes(file)
    assert "cannot hold 16000x16000" in refused("info", "a", status=1, env={"PATH": ""})


@pytest.mark.parametrize("compression", ["raw", "packbits", "tiff_lzw"])
def test_a_tiff_with_a_short_strip(compression):
    Image.fromarray(photo()).save("a.tif", compression=compression)
    with tifffile.TiffFile("a.tif", mode="r+b") as file:
        lengths = file.pages[0].tags["StripByteCounts"]
        lengths.overwrite(lengths.value[0] // 2)
    assert "damaged" in refused("info", "a.tif", status=1)


def test_without_ffmpeg():
    Image.fromarray(photo()).save("a.bmp")
    message = refused("info", "a.bmp", status=1, env={"PATH": str(Path.cwd())})
    assert '"a.bmp"' in message
    assert "install ffmpeg" in message
