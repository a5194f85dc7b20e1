// Counts what any library asks of WebGL, from outside it.
window.spy = { contexts: [], draws: 0, indices: 0, live: { Buffer: 0, Texture: 0, Framebuffer: 0, Renderbuffer: 0 } };

function wrap(prototype, name, after) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    const result = original.apply(this, args);
    after.call(this, args, result);
    return result;
  };
}

for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
  wrap(prototype, "getContext", ([kind], context) => {
    if (kind.includes("webgl") && context && !spy.contexts.includes(context)) spy.contexts.push(context);
  });
}

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  wrap(prototype, "drawArrays", () => spy.draws++);
  wrap(prototype, "drawElements", ([, count]) => {
    spy.draws++;
    spy.indices += count;
  });
  for (const kind of Object.keys(spy.live)) {
    for (const [verb, change] of Object.entries({ create: 1, delete: -1 })) {
      wrap(prototype, verb + kind, function () {
        // Ours alone: pythreejs leaves its objects behind, in a page that later tests share.
        if (this.canvas instanceof OffscreenCanvas) spy.live[kind] += change;
      });
    }
  }
}
