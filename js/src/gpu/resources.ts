import {
  aligned,
  bytesOf,
  type Constant,
  type Frame,
  type Geometry,
  type Pass,
  type Size,
  type Texture,
} from "../frame";
import { constant, type Gpu } from "./context";
import { bitmaps } from "./decoding";
import { isLarge, label } from "./risks";
import { Sieve } from "./sieve";
import { type Corners, cornersOf, drawnValues, valuesKey } from "./vertices";

/** GL objects by the description that they were made from, built on first use. */
class Store<Key, Value> {
  private values = new Map<Key, Value>();

  constructor(private destroy: (value: Value) => void) {}

  get(key: Key, create: () => Value, fits: (value: Value) => boolean = () => true): Value {
    let value = this.values.get(key);
    if (value === undefined || !fits(value)) {
      const old = value;
      value = create();
      if (old !== undefined) this.destroy(old);
      this.values.set(key, value);
    }
    return value;
  }

  keep(keys: Key[]): void {
    const kept = new Set(keys);
    for (const [key, value] of this.values) {
      if (kept.has(key)) continue;
      this.destroy(value);
      this.values.delete(key);
    }
  }
}

interface Image {
  handle: WebGLTexture | WebGLRenderbuffer;
  size: Size;
}

export interface Target {
  framebuffer: WebGLFramebuffer;
  images: Image[];
  size: Size;
  /** The signature of what the images hold, and how many samples of it. */
  holds?: string;
  samples: number;
}

/** One widget's buffers, textures and framebuffers. Any of them can be dropped and made again. */
export class Resources {
  private gl: WebGL2RenderingContext;
  private vertexBuffers = new Store<string, WebGLBuffer>((buffer) => this.gl.deleteBuffer(buffer));
  private indexBuffers = new Store<Geometry | "stream", WebGLBuffer>((buffer) => this.gl.deleteBuffer(buffer));
  private vertexArrays = new Store<Geometry, WebGLVertexArrayObject>((array) => this.gl.deleteVertexArray(array));
  private cornerLists = new Store<Geometry, Corners>(() => {});
  private sieves = new Store<Geometry, Sieve>(() => {});
  private targets = new Store<Pass, Target>((target) => this.gl.deleteFramebuffer(target.framebuffer));
  private images = new Store<Texture, Image>(({ handle }) => this.delete(handle));

  constructor(private gpu: Gpu) {
    this.gl = gpu.gl;
  }

  /** Frees whatever the frame does not describe. With no frame, that is everything. */
  keep(frame?: Frame, scratch = true): void {
    const geometries = Object.values(frame?.geometries ?? {});
    this.vertexBuffers.keep(
      geometries.flatMap((geometry) => Object.keys(geometry.attributes).map((name) => valuesKey(geometry, name))),
    );
    this.indexBuffers.keep(frame ? [...geometries, "stream"] : []);
    this.cornerLists.keep(geometries);
    this.sieves.keep(geometries);
    this.vertexArrays.keep(geometries);
    this.images.keep(Object.values(frame?.textures ?? {}).filter((texture) => scratch || !texture.scratch));
    // A framebuffer keeps its images alive.
    const usesScratch = (pass: Pass) => Object.values(pass.attach).some((name) => frame?.textures[name].scratch);
    this.targets.keep(Object.values(frame?.passes ?? {}).filter((pass) => scratch || !usesScratch(pass)));
  }

  vertexArray(frame: Frame, geometry: Geometry): WebGLVertexArrayObject {
    const { gl } = this;
    return this.vertexArrays.get(geometry, () => {
      const vertexArray = gl.createVertexArray();
      gl.bindVertexArray(vertexArray);
      for (const [name, attribute] of Object.entries(geometry.attributes)) {
        const type = attribute.type === "UNSIGNED_BYTE" ? gl.UNSIGNED_BYTE : gl.FLOAT;
        const upload = () =>
          this.buffer(gl.ARRAY_BUFFER, drawnValues(frame, geometry, name, this.corners(frame, geometry)));
        gl.bindBuffer(gl.ARRAY_BUFFER, this.vertexBuffers.get(valuesKey(geometry, name), upload));
        gl.enableVertexAttribArray(frame.locations[name]);
        gl.vertexAttribPointer(frame.locations[name], attribute.size, type, true, 0, 0);
        if (attribute.constant) gl.vertexAttribDivisor(frame.locations[name], 1);
      }
      return vertexArray;
    });
  }

  indices(frame: Frame, geometry: Geometry): WebGLBuffer {
    return this.indexBuffers.get(geometry, () =>
      this.buffer(this.gl.ELEMENT_ARRAY_BUFFER, this.corners(frame, geometry).drawn),
    );
  }

  /** For indices that are drawn once. */
  stream(): WebGLBuffer {
    return this.indexBuffers.get("stream", () => this.gl.createBuffer());
  }

  sieve(frame: Frame, geometry: Geometry): Sieve {
    return this.sieves.get(geometry, () => {
      this.gpu.start(); // It can compile its shaders meanwhile.
      const positions = new Float32Array(aligned(frame.arrays[geometry.attributes.a_position.array]));
      const { vertices, drawn } = this.corners(frame, geometry);
      return new Sieve(positions, vertices, drawn);
    });
  }

  image(frame: Frame, name: string, pictureSize: Size): Image {
    const texture = frame.textures[name];
    const size = texture.size ?? pictureSize;
    return this.images.get(
      texture,
      () => {
        const { gl, largestTexture } = this.gpu;
        const refusal = (why: string) => new Error(`This needs ${label(texture, size)}, but ${why}.`);
        if (Math.max(...size) > largestTexture) throw refusal(`this GPU allows at most ${largestTexture} a side`);
        // A browser that refuses it may go on to draw without it. Asking stalls the GPU, so small ones are taken on trust.
        const check = isLarge(size);
        while (check && gl.getError());
        const handle = texture.renderbuffer ? this.renderbuffer(texture, size) : this.texture(frame, texture, size);
        if (!check || !gl.getError()) return { size, handle };
        this.delete(handle);
        throw refusal("this GPU has no memory for it");
      },
      (image) => `${image.size}` === `${size}`,
    );
  }

  target(frame: Frame, pass: Pass, pictureSize: Size): Target {
    const { gl } = this;
    const images = Object.values(pass.attach).map((name) => this.image(frame, name, pictureSize));
    return this.targets.get(
      pass,
      () => {
        const framebuffer = gl.createFramebuffer();
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
        for (const [index, name] of Object.keys(pass.attach).entries()) {
          const [point, { handle }] = [constant(gl, name as Constant), images[index]];
          if (handle instanceof WebGLRenderbuffer) {
            gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, handle);
          } else gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, handle, 0);
        }
        gl.drawBuffers(pass.drawBuffers.map((name) => constant(gl, name)));
        return { framebuffer, images, size: images[0]?.size ?? pictureSize, samples: 0 };
      },
      (target) => target.images.every((image, index) => image === images[index]),
    );
  }

  private corners(frame: Frame, geometry: Geometry): Corners {
    return this.cornerLists.get(geometry, () => cornersOf(frame, geometry));
  }

  private delete(handle: Image["handle"]): void {
    if (handle instanceof WebGLRenderbuffer) this.gl.deleteRenderbuffer(handle);
    else this.gl.deleteTexture(handle);
  }

  private buffer(target: number, data: ArrayBufferView): WebGLBuffer {
    const { gl } = this;
    const handle = gl.createBuffer();
    gl.bindBuffer(target, handle);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    return handle;
  }

  private renderbuffer(texture: Texture, size: Size): WebGLRenderbuffer {
    const { gl } = this;
    const handle = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, handle);
    gl.renderbufferStorage(gl.RENDERBUFFER, constant(gl, texture.format), ...size);
    return handle;
  }

  private texture(frame: Frame, texture: Texture, size: Size): WebGLTexture {
    const { gl } = this;
    const { format, array, min = "NEAREST", mag = "NEAREST", wrap = "CLAMP_TO_EDGE" } = texture;
    const levels = min.includes("MIPMAP") ? Math.floor(Math.log2(Math.max(...size))) + 1 : 1;
    const handle = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, handle);
    const stored = texture.blended && !this.gpu.blends32Bits ? (format.replace("32", "16") as Constant) : format;
    gl.texStorage2D(gl.TEXTURE_2D, levels, constant(gl, stored), ...size);
    if (array) {
      const data = frame.arrays[array];
      const [type, pixels] =
        format === "RGBA32F"
          ? [gl.FLOAT, new Float32Array(aligned(data))]
          : [gl.UNSIGNED_BYTE, bitmaps.get(data) ?? bytesOf(data)];
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, !texture.file); // A bitmap is flipped as it is decoded.
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ...size, gl.RGBA, type, pixels as ArrayBufferView);
      if (levels > 1) gl.generateMipmap(gl.TEXTURE_2D);
    }
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, constant(gl, min));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, constant(gl, mag));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, constant(gl, wrap));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, constant(gl, wrap));
    return handle;
  }
}
