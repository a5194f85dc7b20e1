// A pale copy of the picture, with the pixels that Python found to be wrong painted over it.
in vec2 v_screen;

uniform sampler2D u_source;
uniform sampler2D u_errors;
uniform vec3 u_eye, u_traced_eye;
uniform mat4 u_view;
uniform vec3 u_traced_back;

out vec4 color;

void main() {
  vec4 picture = texelFetch(u_source, ivec2(gl_FragCoord), 0);
  color = vec4(vec3(0.45 * picture.a + 0.5 * dot(picture.rgb, vec3(0.3, 0.5, 0.2))), picture.a);
  // During an orbit the marks belong to another camera, until Python has caught up.
  bool current = u_eye == u_traced_eye && distance(transpose(u_view)[2].xyz, u_traced_back) < 1e-5;
  vec4 mark = texture(u_errors, v_screen);
  if (current && mark.a > 0.0) color = mark;
}
