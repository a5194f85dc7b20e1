// The matrices that the GPU holds, one to a row, for Python to check.
#include "camera"
#include "project"

out vec4 color;

void main() {
  int row = int(gl_FragCoord.y);
  mat4 matrix = row == 0 ? u_view : row == 1 ? u_projection : u_texture_matrix[max(row - 2, 0)];
  color = matrix[int(gl_FragCoord.x)];
}
