// The same scenes in current three.js, with its default filter.
import * as THREE from "./three.module.js";

const renderer = new THREE.WebGLRenderer({ alpha: true, premultipliedAlpha: false });
renderer.setSize(640, 480);
renderer.shadowMap.enabled = true;
const gl = renderer.getContext();
let scene, camera, light, material;

const bytes = (text) => Uint8Array.fromBase64(text).buffer;

function build(described, chosenMaterial) {
  scene?.traverse((node) => node.geometry?.dispose());
  light?.dispose();
  [scene, material] = [new THREE.Scene(), chosenMaterial];
  for (const { vertices, faces } of described.meshes) {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(bytes(vertices)), 3));
    geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(bytes(faces)), 1));
    geometry.computeVertexNormals();
    scene.add(Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true }));
  }
  const { position, target, up, fov, near, far } = described.camera;
  camera = new THREE.PerspectiveCamera(fov, 4 / 3, near, far);
  camera.position.set(...position);
  camera.up.set(...up);
  camera.lookAt(...target);
  light = described.light.angle
    ? new THREE.SpotLight(0xffffff, 3, 0, described.light.angle, 0, 0)
    : new THREE.DirectionalLight();
  light.position.set(...described.light.position);
  light.target.position.set(...described.light.target);
  light.castShadow = true;
  light.shadow.mapSize.set(1024, 1024);
  Object.assign(light.shadow.camera, described.light.frustum).updateProjectionMatrix();
  scene.add(light, light.target);
}

/** The fewest wrong pixels over the given biases, with either choice of the faces that cast. */
window.leastWrong = (described, judged, lit, biases) => {
  const look = { side: THREE.DoubleSide, transparent: false, blending: THREE.NoBlending };
  build(described, new THREE.ShadowMaterial(look));
  const [pixels, truth, image] = [
    new Uint32Array(bytes(judged)),
    new Uint8Array(bytes(lit)),
    new Uint8Array(4 * 640 * 480),
  ];
  let least = Infinity;
  for (const side of [THREE.DoubleSide, THREE.BackSide]) {
    material.shadowSide = side;
    for (const [bias, normalBias] of biases) {
      Object.assign(light.shadow, { bias, normalBias });
      renderer.render(scene, camera);
      gl.readPixels(0, 0, 640, 480, gl.RGBA, gl.UNSIGNED_BYTE, image);
      let wrong = 0;
      for (const [index, pixel] of pixels.entries()) {
        const shadow = image[4 * (640 * (479 - Math.floor(pixel / 640)) + (pixel % 640)) + 3];
        wrong += shadow < 128 !== !!truth[index];
      }
      least = Math.min(least, wrong);
    }
  }
  return least;
};

window.prepareFrames = (described) => build(described, new THREE.MeshLambertMaterial());

/** Milliseconds for one finished frame, with the map drawn again or kept. */
window.timeFrame = (moved) => {
  renderer.shadowMap.autoUpdate = moved === "light";
  (moved === "light" ? light : camera).position.x += 0.01;
  const start = performance.now();
  renderer.render(scene, camera);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now() - start;
};
