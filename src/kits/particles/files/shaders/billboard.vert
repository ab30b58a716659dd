// One quad for each billboard.

// The cosine and sine of the angle by which the frame is turned about the world's z.
vec2 rollOf(mat4x3 frame) {
    vec3 turn = vec3(frame[0].x + frame[1].y, frame[0].y - frame[1].x, 0);
    return unitOr(turn, vec3(1, 0, 0)).xy;
}

vec3 cornerIn(mat4x3 frame) {
    vec2 corner = (quadCorner() - 0.5) * vec2(length(frame[0]), length(frame[1]));
    // One that faces the camera keeps only the roll of its element.
    vec2 roll = facing == facingCamera ? rollOf(frame) : vec2(1, 0);
    return frame[3] + spriteAxes(frame, frame[3]) * (mat2(roll, -roll.y, roll.x) * corner);
}

void main() {
    hide();
    if (quadNumber() >= itemCount) return;
    Placement placement = usePlacement(quadNumber());
    uv = quadCorner();
    place(cornerIn(placement.transform), cornerIn(placement.lastTransform));
}
