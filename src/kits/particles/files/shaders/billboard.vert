// One quad for each billboard.

// The cosine and sine of the frame's turn about z, if it is taken as turned about z, then x, then y. The heights of its
// axes tell that, since the last turn leaves them alone. If it lies level they are 0, and the first turn is taken as
// all that there is.
vec2 rollOf(mat4x3 frame) {
    vec3 right = unitOr(frame[0], vec3(1, 0, 0)), up = unitOr(frame[1], vec3(0, 1, 0));
    vec2 heights = vec2(up.y, right.y);
    vec2 turn = length(heights) > 1e-3 ? heights : vec2(right.x, -up.x);
    return unitOr(vec3(turn, 0), vec3(1, 0, 0)).xy;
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
