// One quad for each segment of a ribbon. Its picture's left is at the head.

uniform int segments;
uniform float ribbonSeconds;

void main() {
    hide();
    if (quadNumber() >= itemCount) return;
    vec2 corner = quadCorner();
    int ribbon = quadNumber() / segments;
    int texel = itemsAt + 3 * (quadNumber() + ribbon + int(corner.x)); // Each has one more point than segments.
    vec4 centerAndWidth = numbersAt(texel), axisAndShare = numbersAt(texel + 1);
    tint = numbersAt(texel + 2);
    uv = vec2(axisAndShare.w, corner.y);
    chooseCell(uv.x * ribbonSeconds, uv.x, 0.0);

    vec3 center = centerAndWidth.xyz;
    vec3 across = facing == facingCamera ? cross(axisAndShare.xyz, towardEye(center)) : axisAndShare.xyz;
    vec3 position = center + unitOr(across, vec3(0)) * centerAndWidth.w * (corner.y - 0.5);
    place(position, position); // It lies where it was laid.
}
