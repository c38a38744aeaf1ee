// The sky and an endless ground at height 0, on one triangle that covers the screen at the far plane.

// "#484e5a", so that a floor of that colour has no edge.
const GROUND = vec3f(0.0648, 0.0762, 0.1022);

struct BackdropVaryings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> BackdropVaryings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    let ray = (frame.inverse_projection * vec4f(corner, 1.0, 1.0)).xyz;
    return BackdropVaryings(vec4f(corner, 0.0, 1.0), (vec4f(ray, 0.0) * frame.view).xyz);
}

@fragment
fn fragment(in: BackdropVaryings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let distance = max(frame.eye.y, 1e-3) / max(-direction.y, 1e-5);
    let place = (frame.eye + direction * distance) * vec3f(1.0, 0.0, 1.0);
    let ground = shade(ShadingPoint(place, vec3f(0.0, 1.0, 0.0), GROUND, vec3f(0.0)));
    let sky = mix(scenery.zenith, haze(direction), exp(-5.0 * abs(direction.y)));
    return vec4f(select(sky, ground, direction.y < 0.0 && frame.eye.y > 0.0), 1.0);
}
