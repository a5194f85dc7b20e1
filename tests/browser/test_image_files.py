"""A texture's file travels in place of its pixels. The picture must be the one that Pillow's pixels give."""

import io
import zlib

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageCms, ImageDraw, PngImagePlugin

import shadow_widget as sw
from tests.support.bridge import canvas_pixels
from tests.support.pixels import PLAIN

SECRET = "taken at home"


def painting():
    """Unlike itself when turned or mirrored, with colour under every alpha."""
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (5, 6, 4), np.uint8)).resize((600, 500), 0)


def saved(mode, kind, **options):
    image = painting()
    (image if mode in ("RGBA", "LA") else image.convert("RGB")).convert(mode).save(
        file := io.BytesIO(), kind, **options
    )
    return file.getvalue()


def turned():
    exif = Image.Exif()
    exif.update({0x112: 6, 0x10E: SECRET})
    return exif


def notes():
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Comment", SECRET)
    chunks.add(b"gAMA", (100_000).to_bytes(4))
    return chunks


def segment(kind, content):
    return bytes([0xFF, kind]) + (len(content) + 2).to_bytes(2) + content


def with_extras():
    data, secret = saved("RGB", "JPEG", progressive=True, comment=f"Adobe {SECRET}"), SECRET.encode()
    thumbnail = segment(0xE0, data[6:18] + b"\5\1" + secret.ljust(15))
    return data[:2] + thumbnail + data[20:-2] + segment(0xFE, secret) + data[-2:]


def facing(texture, **settings):
    mesh = sw.Mesh.plane(texture=texture, rotation=(90, 0, 0), **settings)
    return sw.ShadowWidget(mesh, camera=sw.Camera(position=(0, 0, 1.3)), width=120, height=120, **PLAIN)


def files_in(w):
    return [bytes(w._frame["arrays"][t["array"]]) for t in w._frame["textures"].values() if t.get("file")]


FILES = {
    "JPEG": lambda: saved("RGB", "JPEG"),
    "grey progressive JPEG": lambda: saved("L", "JPEG", progressive=True),
    "JPEG coded as RGB": lambda: saved("RGB", "JPEG", keep_rgb=True),
    "photograph": lambda: (
        saved(
            "RGB",
            "JPEG",
            exif=turned(),
            comment=SECRET,
            icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("XYZ")).tobytes(),
        )
        + SECRET.encode()
    ),
    "JPEG with a thumbnail and late comments": with_extras,
    "PNG with alpha": lambda: saved("RGBA", "PNG"),
    "grey PNG with alpha": lambda: saved("LA", "PNG"),
    "PNG with a clear index": lambda: saved(
        "P", "PNG", transparency=int(painting().convert("RGB").convert("P").getpixel((0, 0)))
    ),
    "PNG with notes": lambda: saved("RGB", "PNG", pnginfo=notes(), exif=turned()) + SECRET.encode(),
    "animated PNG": lambda: saved("RGB", "PNG", save_all=True, append_images=[Image.new("RGB", (600, 500))]),
}


def check_against_its_pixels(bridge, name):
    for cutoff in (0, 0.5):
        w = facing(Image.open(io.BytesIO(FILES[name]())), alpha_cutoff=cutoff)
        pixels = bridge.read(w).astype(int)
        (file,) = files_in(w)
        assert SECRET.encode() not in file
        assert np.abs(pixels - bridge.read(facing(w.meshes[0].texture.copy(), alpha_cutoff=cutoff))).max() <= 1


@pytest.mark.parametrize("name", FILES)
def test_a_file_draws_as_its_pixels_do_and_takes_nothing_else_along(bridge, name):
    check_against_its_pixels(bridge, name)


def test_an_image_that_has_been_changed_is_not_taken_from_its_file():
    drawn, drafted = (Image.open(io.BytesIO(saved("RGB", "JPEG"))) for _ in range(2))
    ImageDraw.Draw(drawn).line((0, 0, 99, 99))
    drafted.draft("L", drafted.size)
    second = Image.open(io.BytesIO(FILES["animated PNG"]()))
    second.seek(1)
    keyed = Image.open(io.BytesIO(saved("RGB", "PNG")))
    keyed.info["transparency"] = (1, 2, 3)
    for image in (drawn, drafted, second, keyed, Image.open(io.BytesIO(saved("CMYK", "JPEG")))):
        assert not files_in(facing(image))


def test_a_damaged_file_that_pillow_reads_is_sent_as_pixels():
    png, jpeg = saved("RGB", "PNG"), saved("RGB", "JPEG")
    Image.fromarray(np.full((600, 600), 9, np.uint8)).convert("P").save(indexed := io.BytesIO(), "PNG")
    palette = b"PLTE" + bytes(6)
    before, _, after = indexed.getvalue().partition(b"PLTE")
    short = before[:-4] + (6).to_bytes(4) + palette + zlib.crc32(palette).to_bytes(4) + after[3 * 256 + 4 :]
    for data in (png[:-12], png[:-16] + bytes(4) + png[-12:], jpeg[:-2] + bytes(999), short):
        assert not files_in(facing(Image.open(io.BytesIO(data))))


@pytest.mark.parametrize("kind", ["glb", "obj"])
def test_a_mesh_file_s_texture_makes_a_small_page_that_draws(bridge, tmp_path, kind):
    plane = sw.Mesh.plane()
    visual = trimesh.visual.TextureVisuals(plane.uv, image=Image.open(io.BytesIO(saved("RGB", "PNG"))))
    trimesh.Trimesh(plane.vertices, plane.faces, visual=visual).export(path := tmp_path / f"plane.{kind}")
    w = sw.ShadowWidget(path, width=120, height=90, **PLAIN)
    shown = canvas_pixels(bridge.show(w))
    w.save_html(page := tmp_path / "page.html")
    assert page.stat().st_size < w.meshes[0].texture.nbytes / 4
    bridge.page.goto(page.as_uri())
    bridge.page.wait_for_selector("canvas[width]")
    assert np.array_equal(canvas_pixels(bridge.page), shown)


def test_a_file_that_the_browser_refuses_is_sent_as_pixels(bridge, tmp_path):
    (path := tmp_path / "texture.jpg").write_bytes(saved("RGB", "JPEG"))
    w = facing(path)
    assert files_in(w)
    bridge.page.evaluate("() => { window.createImageBitmap = () => Promise.reject(new Error()); }")
    figure = bridge.show(w)
    bridge.until(lambda: figure.locator("canvas[width]").count() and not figure.locator(".sw-problem").inner_text())
    assert not files_in(w)
    assert np.array_equal(canvas_pixels(figure), bridge.read(facing(w.meshes[0].texture.copy())))
    assert np.array_equal(bridge.read(facing(path)), canvas_pixels(figure))
