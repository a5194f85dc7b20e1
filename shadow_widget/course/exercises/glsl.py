"""The exercises that are answered in GLSL. The answer really runs, in a lesson's shader."""

import re
import warnings
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import numpy as np

from ...analysis.truth import in_cone, judged, shading_directions
from ...matrices import Array, transform_points
from ...widget.paths import SettingPath
from ...widget.shadow_widget import ShadowWidget
from ..judging import EXERCISES, Bench, Unattempted, agreement

NO_DIVIDE = "It never divides by w."
TRANSPOSED = "The vector is on the wrong side, which transposes the matrix. Write matrix * vector."
WRONG_SIGN = "The bias has the wrong sign: it should bring the point nearer to the light, so make its depth smaller."

#: From a widget to the red channel that a right answer draws, from 0 to 1, with NaN where it does not matter.
Truth = Callable[[ShadowWidget], Awaitable[Array]]


@dataclass(frozen=True)
class GlslExercise:
    truth: Truth
    #: For each hint, an answer with that mistake.
    mistakes: dict[str, str]
    #: The GLSL expression, using the answer, that is drawn. None: the answer replaces ``shader`` as it stands.
    shown: str | None = None
    shader: str = "unlit.frag"
    tolerance: float = 0.02
    enough: float = 0.98
    #: Changes to the lesson, by path, under which a slip cannot hide.
    settings: dict[str, object] = field(default_factory=dict)

    def _text(self, answer: str) -> str:
        """The answer comes first, so that errors carry its own line numbers."""
        if self.shown is None:
            return answer
        return f"""{answer}
            #include "drawn_surface"
            #include "camera"
            #include "light"
            #include "tap"
            out vec4 color;
            void main() {{
              Surface s = drawn_surface();
              Receiver r = receive(0, project(0, s.position), s.face_normal);
              vec2 centre = centre_of(r.texel);
              color = vec4(vec3({self.shown}), 1);
            }}"""

    async def __call__(self, answer: str) -> str | None:
        if "TODO" in answer and ";" not in re.sub("//.*", "", answer):
            raise Unattempted
        async with Bench() as bench:
            bench.enter_context(warnings.catch_warnings())
            warnings.simplefilter("ignore")  # A shader's error becomes the hint.
            w = bench.lesson("bias")
            for mesh in w.meshes:
                mesh.texture, mesh.color = None, 1.0
            for name, value in self.settings.items():
                SettingPath(w, name).set(value)
            expected = await self.truth(w)
            counts = ~np.isnan(expected)

            async def run(text: str) -> Array:
                w.shaders[self.shader] = self._text(text)
                return (await w.read("color"))[counts, 0] / 255

            found = await run(answer)
            if error := w.shader_error:
                own = error.shader == self.shader and error.line and error.line <= answer.count("\n") + 1
                where = f"Line {error.line}: {error.message}\n    {error.text.strip()}"
                return where if own else f"It does not fit the shader that calls it: {error.message}"
            if (right := agreement(found, expected[counts], self.tolerance)) >= self.enough:
                return None
            likeness = {hint: agreement(found, await run(text), self.tolerance) for hint, text in self.mistakes.items()}
        hint = max(likeness, key=likeness.__getitem__)
        known = likeness[hint] > 0.95
        if np.ptp(found) == 0:  # Many mistakes look like this.
            return "Every pixel comes out the same, as with a misspelt uniform." + f" Or else: {hint}" * known
        return hint if known else f"It compiles, but only {right:.0%} of the pixels are right."


def _in_map(w: ShadowWidget) -> Array:
    """Texture coordinates by ray tracing, with NaN outside the light's frustum."""
    projected = transform_points(w.light.texture_matrix, w.compute("position"))
    return np.where(((projected > 0.01) & (projected < 0.99)).all(-1, keepdims=True), projected, np.nan)


async def _mixed_uv(w: ShadowWidget) -> Array:
    return _in_map(w)[..., :2] @ (0.35, 0.65)


async def _depth_buffer(w: ShadowWidget) -> Array:
    depths = await w.read("depth")
    return np.where(depths < 1, depths, np.nan)


async def _traced(w: ShadowWidget) -> Array:
    snapshot = w._snapshot()
    counts = snapshot.image(judged(snapshot, w.light, snapshot.surfaces), False) & ~np.isnan(_in_map(w)[..., 0])
    return np.where(counts, w.trace(), np.nan)


async def _traced_or_outside(w: ShadowWidget) -> Array:
    uv = transform_points(w.light.texture_matrix, w.compute("position"))[..., :2]
    return np.where((np.abs(uv - 0.5) > 0.51).any(-1), 1, await _traced(w))


async def _one_room_nearer(w: ShadowWidget) -> Array:
    """Where a surface is lit, the map holds its own plane. The floor is left out, because it slopes only one way."""
    return np.where((await _traced(w) == 1) & (w.compute("position")[..., 1] > 0.01), 0.25, np.nan)


async def _cone(w: ShadowWidget) -> Array:
    """Squeezed, or the picture would do the answer's clamping for it."""
    snapshot = w._snapshot()
    shares = in_cone(w.light, shading_directions(snapshot, w.light, snapshot.surfaces.hits.points))
    return snapshot.image(0.25 + 0.5 * shares, np.nan)


async def _blended(w: ShadowWidget) -> Array:
    """The four tests, from the GPU's map, weighted by area. Only where they differ does the blend show."""
    projected, shadow_map = _in_map(w), (await w.read("shadow_map"))[::-1]
    texels, blend = np.nan_to_num(projected[..., :2]) * len(shadow_map) - 0.5, 0 * projected[..., 0]
    for step in ((0, 0), (1, 0), (0, 1), (1, 1)):
        corner = np.floor(texels) + step
        x, y = np.moveaxis(corner.astype(int).clip(0, len(shadow_map) - 1), -1, 0)
        blend += np.prod(1 - np.abs(corner - texels), -1) * (shadow_map[y, x] > projected[..., 2] + w.light.fit.bias)
    return np.where((blend > 0.05) & (blend < 0.95), blend, np.nan)


def _variants(signature: str, bodies: dict[str, str]) -> dict[str, str]:
    return {hint: f"{signature} {{ return {body}; }}" for hint, body in bodies.items()}


def _shadow_shader(
    projected: str = "u_texture_matrix * p",
    divisor: str = "q.w",
    test: str = "stored > c.z - 0.006",
    outside: str = "c.xy != clamp(c.xy, 0.0, 1.0)",
) -> str:
    return f"""in vec3 v_position; uniform mat4 u_texture_matrix; uniform sampler2D u_shadow_map; out vec4 color;
        void main() {{
          vec4 p = vec4(v_position, 1), q = {projected};
          vec3 c = q.xyz / {divisor};
          float stored = texture(u_shadow_map, c.xy).r;
          color = vec4(vec3({outside} || {test}), 1);
        }}"""


def _depth_shader(position: str) -> str:
    return f"in vec4 a_position; uniform mat4 u_world, u_light_matrix; void main() {{ gl_Position = {position}; }}"


_TAPS = ", ".join(f"tap(r, centre_of(r.texel - 0.5) + vec2({x}, {y}))" for y in (0, 1) for x in (0, 1))

EXERCISES.update(
    slide_coordinate=GlslExercise(
        _mixed_uv,
        _variants(
            "vec2 slide_coordinate(mat4 m, vec3 p)",
            {NO_DIVIDE: "(m * vec4(p, 1)).xy", TRANSPOSED: "(vec4(p, 1) * m).xy / (vec4(p, 1) * m).w"},
        ),
        "dot(slide_coordinate(u_texture_matrix[0], s.position), vec2(0.35, 0.65))",
    ),
    window_depth=GlslExercise(
        _depth_buffer,
        _variants(
            "float window_depth(vec4 c)",
            {NO_DIVIDE: "0.5 * c.z + 0.5", "That runs from -1 to 1, and a depth buffer from 0 to 1.": "c.z / c.w"},
        ),
        "window_depth(to_clip(vec4(s.position, 1)))",
        settings={"camera.near": 4, "camera.far": 30},
    ),
    compare=GlslExercise(
        _traced,
        _variants(
            "float compare(float stored, float depth)",
            {"That is 1 in shadow. A point is lit if the map saw nothing nearer.": "float(stored <= depth)"},
        ),
        shader="compare",
    ),
    plane_bias=GlslExercise(
        _one_room_nearer,
        _variants(
            "float plane_bias(vec2 slope, vec2 offset, float room)",
            {
                WRONG_SIGN: "dot(slope, offset) + room",
                "The slope runs the wrong way.": "-dot(slope, offset) - room",
                "That is a constant bias, and too small for the slopes.": "-room",
            },
        ),
        "0.5 + 0.25 * (r.depth + plane_bias(r.slope, centre - r.texel, r.room) - stored_depth(0, centre)) / r.room",
        tolerance=0.01,
        enough=0.85,
    ),
    spot_cone=GlslExercise(
        _cone,
        _variants(
            "float spot_cone(vec3 l, vec3 axis, float a, float b)",
            {
                "The angles are in degrees, and cos takes radians.": (
                    "clamp((dot(l, axis) - cos(b)) / (cos(a) - cos(b)), 0.0, 1.0)"
                ),
                "It is inside out: the cosine is largest on the axis.": (
                    "clamp((dot(l, axis) - cos(radians(a))) / (cos(radians(b)) - cos(radians(a))), 0.0, 1.0)"
                ),
                "It runs on past 0 and 1. Clamp it.": (
                    "(dot(l, axis) - cos(radians(b))) / (cos(radians(a)) - cos(radians(b)))"
                ),
            },
        ),
        "0.25 + 0.5 * spot_cone(to_light(u_lights[0], s.position), u_lights[0].axis, 50.0, 60.0)",
        tolerance=0.01,
    ),
    blend=GlslExercise(
        _blended,
        _variants(
            "float blend(vec4 lit, vec2 share)",
            {
                "x and y are swapped.": "mix(mix(lit.x, lit.y, share.y), mix(lit.z, lit.w, share.y), share.x)",
                "A plain mean keeps the steps. Weight each test by how near it is.": "dot(lit, vec4(0.25))",
            },
        ),
        f"blend(vec4({_TAPS}), fract(r.texel - 0.5))",
        tolerance=0.06,
        enough=0.9,
        settings={"light.map_size": 64, "light.bias": -0.03},
    ),
    depth_shader=GlslExercise(
        _traced,
        {
            "The matrices are in the wrong order. The one nearest the vector acts first.": _depth_shader(
                "u_world * u_light_matrix * a_position"
            ),
            "The mesh is never placed in the world. Apply u_world first.": _depth_shader("u_light_matrix * a_position"),
        },
        shader="depth.vert",
    ),
    shadow_shader=GlslExercise(
        _traced_or_outside,
        {
            NO_DIVIDE: _shadow_shader(divisor="1.0"),
            TRANSPOSED: _shadow_shader(projected="p * u_texture_matrix"),
            WRONG_SIGN: _shadow_shader(test="stored > c.z + 0.006"),
            "That is acne. Add u_bias to the point's depth.": _shadow_shader(test="stored > c.z"),
            "Light and shadow are swapped.": _shadow_shader(test="stored <= c.z - 0.006"),
            "Outside the map, it reads the texels at the edge. Count those points as lit.": _shadow_shader(
                outside="false"
            ),
        },
        settings={"light.field_of_view": 70},
    ),
)
