// Trails and beams, which come as triangles.

struct RibbonVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) state: vec4f,
}

@vertex
fn vertex(
    @location(0) corner: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) state: vec4f,
) -> RibbonVaryings {
    let position = frame.view * vec4f(corner, 1.0);
    return RibbonVaryings(frame.projection * position, position.xyz, uv, color, state);
}

@fragment
fn fragment(in: RibbonVaryings) -> @location(0) vec4f {
    var texel: vec4f;
    if TEXTURED {
        texel = textureSample(image, image_sampler, moved(in.uv, in.state));
    } else {
        // A ribbon about a pixel wide cannot show its profile, so it takes the mean instead of breaking into dashes.
        let profile = saturate(4.0 * in.uv.y * (1.0 - in.uv.y));
        texel = vec4f(mix(profile * profile, 8.0 / 15.0, smoothstep(0.25, 0.6, fwidth(in.uv.y))));
    }
    // It is shaded as a tube, which bulges the way in which the second coordinate grows.
    let across = dpdx(in.position.xy) * dpdx(in.uv.y) + dpdy(in.position.xy) * dpdy(in.uv.y);
    let outward = across / max(length(across), 1e-18) * (2.0 * in.uv.y - 1.0);

    var point: MaterialPoint;
    point.pixel = in.clip.xy;
    point.position = in.position;
    point.color = texel * premultiply(in.color);
    point.brightness = peak(in.color.rgb);
    point.uv = in.uv;
    point.height = pattern_height(in.uv, in.state);
    point.threshold = in.state.z;
    point.normal = dome(vec3f(outward, 0.0), in.position);
    point.wrap = TRANSLUCENT;
    point.outward = outward;
    return blended(surface_color(point), point);
}
