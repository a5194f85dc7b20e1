// The shadow map has no colour. Depth is written without any help from this shader.
#include "cutout"

void main() {
  cut_holes();
}
