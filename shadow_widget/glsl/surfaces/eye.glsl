// Where the camera is.
uniform vec3 u_eye;
