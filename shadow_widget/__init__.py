"""Learn, debug and use shadow mapping in a Jupyter notebook.

>>> import shadow_widget as sw
>>> w = sw.ShadowWidget()
"""

# Before numpy, whose objects each of the garbage collections in this import would otherwise walk.
import anywidget as _anywidget  # noqa: F401

from . import matrices
from .analysis import CannotCompute
from .geometry.primitives import checker
from .lessons import lesson
from .link.readback import BrowserError
from .loading import LoadError, load
from .matrices import (
    frustum_corners,
    look_at,
    normal_matrix,
    orthographic,
    perspective,
    rotate,
    scale,
    texture_matrix,
    transform_points,
    translate,
)
from .scene.camera import Camera
from .scene.lights import DirectionalLight, PointLight, SpotLight
from .scene.mesh import Mesh
from .widget.shadow_widget import ShadowWidget

__all__ = [
    "BrowserError",
    "Camera",
    "CannotCompute",
    "DirectionalLight",
    "LoadError",
    "Mesh",
    "PointLight",
    "ShadowWidget",
    "SpotLight",
    "checker",
    "frustum_corners",
    "lesson",
    "load",
    "look_at",
    "matrices",
    "normal_matrix",
    "orthographic",
    "perspective",
    "rotate",
    "scale",
    "texture_matrix",
    "transform_points",
    "translate",
]
