// Times any WebGL library alike. A frame is finished when a task that drew a scene to a canvas has ended
// and one pixel of that canvas has been read back: gl.finish() proves nothing.
window.stopwatch = { waiting: undefined, indices: 0, frames: 0, reading: false, stale: false, patience: 300_000 };

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  const bind = prototype.bindFramebuffer;
  prototype.bindFramebuffer = function (target, framebuffer) {
    if (target !== this.READ_FRAMEBUFFER) this.offScreen = !!framebuffer;
    bind.call(this, target, framebuffer);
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

/** Milliseconds from `action` to the first finished frame by which `triangles` have been drawn. */
window.timeToFrame = (action, triangles = 0) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`No frame was drawn (${stopwatch.indices} indices)`)), stopwatch.patience);
    const start = performance.now();
    stopwatch.indices = 0;
    stopwatch.waiting = () => {
      if (stopwatch.indices < 3 * triangles) return;
      stopwatch.waiting = undefined;
      resolve(performance.now() - start);
    };
    action();
  });

const handOver = ImageBitmapRenderingContext.prototype.transferFromImageBitmap;
ImageBitmapRenderingContext.prototype.transferFromImageBitmap = function (picture) {
  stopwatch.canvas = this.canvas;
  handOver.call(this, picture);
};

/**
 * For a library that leaves out the triangles that colour no pixel, so that counting them proves nothing.
 * It times the very first frame, and fails if the picture gains a mesh or a shadow in the seconds that follow.
 */
window.timeToWholeFrame = async (action) => {
  const pixels = () => {
    const context = new OffscreenCanvas(640, 480).getContext("2d", { willReadFrequently: true });
    context.drawImage(stopwatch.canvas, 0, 0);
    return context.getImageData(0, 0, 640, 480).data;
  };
  const time = await timeToFrame(action);
  const first = pixels();
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const jumped = pixels().map((value, place) => Math.abs(value - first[place]) > 50);
  // Refinement changes edges, so only green values whose four neighbours have changed too are counted.
  const around = [0, -4, 4, -4 * 640, 4 * 640];
  const changed = jumped.filter((_, place) => place % 4 === 1 && around.every((step) => jumped[place + step])).length;
  if (changed > 100) throw new Error(`${changed} pixels changed after the timed frame`);
  return time;
};

/** Moves a slider one step. Until the kernel has answered, any frame is still of the old state. */
window.nudge = (index) => {
  stopwatch.stale = true;
  const handle = document.querySelectorAll(".noUi-handle")[index];
  handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
};

window.panel?.sessionContext.session.kernel.anyMessage.connect((_, { direction, msg }) => {
  if (direction === "recv" && ["update", "custom"].includes(msg.content.data?.method)) stopwatch.stale = false;
});
