#version 330 core
// Keeps the pointer for the next frame.

out vec4 pen;
uniform vec4 pointer;

void main() { pen = pointer; }
