// Times any WebGL library alike. A frame is finished when a task that drew a scene to a canvas has ended
// and one pixel of that canvas has been read back: gl.finish() proves nothing.
window.stopwatch = { indices: 0, vertexBytes: 0, frames: 0, reading: false, stale: false, patience: 300_000 };

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  const bind = prototype.bindFramebuffer;
  prototype.bindFramebuffer = function (target, framebuffer) {
    if (target !== this.READ_FRAMEBUFFER) this.offScreen = !!framebuffer;
    bind.call(this, target, framebuffer);
  };
  const upload = prototype.bufferData;
  prototype.bufferData = function (target, data, ...rest) {
    if (target === this.ARRAY_BUFFER) stopwatch.vertexBytes += data.byteLength ?? 0;
    upload.call(this, target, data, ...rest);
  };
  for (const name of ["drawElements", "drawArrays"]) {
    const draw = prototype[name];
    prototype[name] = function (...given) {
      draw.apply(this, given);
      if (name === "drawElements") stopwatch.indices += given[1];
      if (!this.offScreen) stopwatch.frames++;
      if (this.offScreen || !stopwatch.waiting || stopwatch.reading || stopwatch.stale) return;
      stopwatch.reading = true;
      queueMicrotask(() => {
        this.bindFramebuffer(this.FRAMEBUFFER, null);
        this.readPixels(0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, new Uint8Array(4));
        stopwatch.reading = false;
        stopwatch.waiting?.();
      });
    };
  }
}

/**
 * Milliseconds from `action` to the first finished frame by which `triangles` have been drawn. A library that leaves
 * out those that colour no pixel never draws so many, so it is enough that the GPU has been given all the `vertices`.
 */
window.timeToFrame = (action, triangles = 0, vertices = Infinity) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`No frame was drawn (${stopwatch.indices} indices)`)), stopwatch.patience);
    const start = performance.now();
    stopwatch.indices = stopwatch.vertexBytes = 0;
    stopwatch.waiting = () => {
      if (stopwatch.indices < 3 * triangles && stopwatch.vertexBytes < 12 * vertices) return;
      stopwatch.waiting = undefined;
      resolve(performance.now() - start);
    };
    action();
  });

/** Moves a slider one step. Until the kernel has answered, any frame is still of the old state. */
window.nudge = (index) => {
  stopwatch.stale = true;
  const handle = document.querySelectorAll(".noUi-handle")[index];
  handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
};

window.panel?.sessionContext.session.kernel.anyMessage.connect((_, { direction, msg }) => {
  if (direction === "recv" && ["update", "custom"].includes(msg.content.data?.method)) stopwatch.stale = false;
});
