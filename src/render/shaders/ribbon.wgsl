// Trails, which come already turned to the camera.

struct RibbonVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f, @location(2) color: vec4f) -> RibbonVaryings {
    return RibbonVaryings(frame.projection * (frame.view * vec4f(position, 1.0)), uv, color);
}

@fragment
fn fragment(in: RibbonVaryings) -> @location(0) vec4f {
    var texel: vec4f;
    if TEXTURED {
        texel = textureSample(image, image_sampler, in.uv);
    } else {
        // A ribbon about a pixel wide cannot show its profile, so it takes the mean instead of breaking into dashes.
        let profile = saturate(4.0 * in.uv.y * (1.0 - in.uv.y));
        texel = vec4f(mix(profile * profile, 8.0 / 15.0, smoothstep(0.25, 0.6, fwidth(in.uv.y))));
    }
    return output(texel * premultiply(in.color));
}
