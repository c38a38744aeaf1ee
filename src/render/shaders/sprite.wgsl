// One quad for each instance, built in view space.

const VELOCITY = 1u;
const FIXED = 2u;
const UPRIGHT = 3u;
// A thinner quad would fall between pixels and twinkle, so it is widened to this and dimmed to match.
const LEAST_PIXELS = 2.5;
// A Fixed quad often lies on a surface. It is brought this share nearer, which does not move it on screen.
const DECAL_LIFT = 0.002;

struct SpriteVaryings {
    @builtin(position) clip: vec4f,
    // From -1 to 1, with +Y up.
    @location(0) corner: vec2f,
    @location(1) position: vec3f,
    // The corner, along the quad's own axes in view space.
    @location(2) bulge: vec3f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) cell: vec2f,
    @location(5) @interpolate(flat, either) state: vec4f,
    @location(6) @interpolate(flat, either) normal: vec3f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position_and_size: vec4f,
    @location(1) color: vec4f,
    @location(2) aspect_and_rotation: vec2f,
    @location(3) axis_and_frame: vec4i,
    @location(4) state: vec4f,
) -> SpriteVaryings {
    let centre = (frame.view * vec4f(position_and_size.xyz, 1.0)).xyz;
    let true_size = vec2f(aspect_and_rotation.x, 1.0) * position_and_size.w;
    let axis = vec3f(axis_and_frame.xyz) / 32767.0;
    let eye = toward_eye(centre);
    let pixel = metres_per_pixel(centre);
    let size = max(abs(true_size), vec2f(max(LEAST_PIXELS * pixel, 1e-12)));

    var right = vec3f(1.0, 0.0, 0.0);
    var up = vec3f(0.0, 1.0, 0.0);
    var lift = 1.0;
    if material.facing == VELOCITY {
        let along = (frame.view * vec4f(axis, 0.0)).xyz;
        let side = cross(along, eye);
        let sine = length(side);
        right = select(right, side / sine, sine > 1e-4);
        // Seen end on, a streak would vanish. It is kept at least as long as it is wide.
        up = along + cross(eye, right) * max(min(size.x / size.y, 1.0) - sine, 0.0);
    } else if material.facing == FIXED {
        let level = vec3f(axis.z, 0.0, -axis.x);
        let side = select(right, normalize(level), length(level) > 1e-3);
        right = (frame.view * vec4f(side, 0.0)).xyz;
        up = (frame.view * vec4f(cross(axis, side), 0.0)).xyz;
        lift = 1.0 - DECAL_LIFT;
    } else if material.facing == UPRIGHT {
        up = (frame.view * material.up).xyz;
        let side = cross(up, eye);
        right = select(right, normalize(side), length(side) > 1e-4);
    }

    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
    let turn = vec2f(cos(aspect_and_rotation.y), sin(aspect_and_rotation.y));
    let axes = mat2x3f(right, up) * mat2x2f(turn, vec2f(-turn.y, turn.x));
    let offset = axes * (corner * size * 0.5 + (0.5 - material.pivot) * true_size);
    let place = (centre + offset) * select(vec3f(1.0, 1.0, lift), vec3f(lift), is_perspective());

    let coverage = abs(true_size) / size;
    let number = u32(axis_and_frame.w) & 0xffffu;
    let cell = vec2f(vec2u(number, number / material.frames.x) % material.frames);
    let tint = vec4f(color.rgb, saturate(color.a) * coverage.x * coverage.y);
    let front = cross(right, up);
    let normal = select(-front, front, dot(front, eye) >= 0.0);
    return SpriteVaryings(frame.projection * vec4f(place, 1.0), corner, place, axes * corner, tint, cell, state, normal);
}

fn quad_texel(in: SpriteVaryings, uv: vec2f) -> vec4f {
    if !TEXTURED {
        let disc = saturate(1.0 - dot(in.corner, in.corner));
        return vec4f(disc * disc * exp(2.0 * disc - 2.0));
    }
    let place = moved(uv, in.state);
    if !FLIPBOOK {
        return textureSample(image, image_sampler, place);
    }
    // Staying half a texel inside the frame keeps its neighbours out.
    let frames = vec2f(material.frames);
    let inset = min(0.5 * frames / vec2f(textureDimensions(image)), vec2f(0.5));
    if !REPEATS {
        return textureSample(image, image_sampler, (in.cell + clamp(place, inset, 1.0 - inset)) / frames);
    }
    // A sampler cannot repeat one frame. The jump at its edge must not choose the mipmap.
    let within = clamp(fract(place), inset, 1.0 - inset);
    return textureSampleGrad(image, image_sampler, (in.cell + within) / frames, dpdx(place) / frames, dpdy(place) / frames);
}

@fragment
fn fragment(in: SpriteVaryings) -> @location(0) vec4f {
    let uv = in.corner * vec2f(0.5, -0.5) + 0.5;

    var point: MaterialPoint;
    point.pixel = in.clip.xy;
    point.position = in.position;
    point.color = quad_texel(in, uv) * premultiply(in.color);
    point.brightness = peak(in.color.rgb);
    point.uv = uv;
    point.height = pattern_height(uv, in.state);
    point.threshold = in.state.z;
    point.normal = select(dome(in.bulge, in.position), in.normal, material.facing == FIXED);
    point.wrap = TRANSLUCENT;
    point.outward = in.bulge.xy;
    return blended(surface_color(point), point);
}
