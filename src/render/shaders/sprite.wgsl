// One quad for each instance, built in view space.

const VELOCITY = 1u;
const FIXED = 2u;
// A thinner quad would fall between pixels and twinkle, so it is widened to this and dimmed to match.
const LEAST_PIXELS = 2.5;
// A Fixed quad often lies on a surface. It is brought this share nearer, which does not move it on screen.
const DECAL_LIFT = 0.002;

struct SpriteVaryings {
    @builtin(position) clip: vec4f,
    // From -1 to 1, with +Y up.
    @location(0) corner: vec2f,
    @location(1) distance: f32,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) cell: vec2f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position_and_size: vec4f,
    @location(1) color: vec4f,
    @location(2) aspect_and_rotation: vec2f,
    @location(3) axis_and_frame: vec4i,
) -> SpriteVaryings {
    let centre = (frame.view * vec4f(position_and_size.xyz, 1.0)).xyz;
    let true_size = vec2f(aspect_and_rotation.x, 1.0) * position_and_size.w;
    let axis = vec3f(axis_and_frame.xyz) / 32767.0;
    let perspective = frame.projection[3].w == 0.0;
    let pixel = frame.pixel * select(1.0, -centre.z, perspective);
    let size = max(abs(true_size), vec2f(max(LEAST_PIXELS * pixel, 1e-12)));

    var right = vec3f(1.0, 0.0, 0.0);
    var up = vec3f(0.0, 1.0, 0.0);
    var lift = 1.0;
    if material.facing == VELOCITY {
        let along = (frame.view * vec4f(axis, 0.0)).xyz;
        let toward_eye = select(vec3f(0.0, 0.0, 1.0), -normalize(centre), perspective);
        let side = cross(along, toward_eye);
        let sine = length(side);
        right = select(right, side / sine, sine > 1e-4);
        // Seen end on, a streak would vanish. It is kept at least as long as it is wide.
        up = along + cross(toward_eye, right) * max(min(size.x / size.y, 1.0) - sine, 0.0);
    } else if material.facing == FIXED {
        let level = vec3f(axis.z, 0.0, -axis.x);
        let side = select(right, normalize(level), length(level) > 1e-3);
        right = (frame.view * vec4f(side, 0.0)).xyz;
        up = (frame.view * vec4f(cross(axis, side), 0.0)).xyz;
        lift = 1.0 - DECAL_LIFT;
    }

    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
    let turn = vec2f(cos(aspect_and_rotation.y), sin(aspect_and_rotation.y));
    let offset = mat2x2f(turn, vec2f(-turn.y, turn.x)) * (corner * size * 0.5);
    let place = (centre + right * offset.x + up * offset.y) * select(vec3f(1.0, 1.0, lift), vec3f(lift), perspective);

    let coverage = abs(true_size) / size;
    let number = u32(axis_and_frame.w) & 0xffffu;
    let cell = vec2u(number, number / material.frames.x) % material.frames;
    let tint = premultiply(color) * coverage.x * coverage.y;
    return SpriteVaryings(frame.projection * vec4f(place, 1.0), corner, -place.z, tint, vec2f(cell));
}

@fragment
fn fragment(in: SpriteVaryings) -> @location(0) vec4f {
    var texel: vec4f;
    if TEXTURED {
        // Staying half a texel inside the frame keeps its neighbours out.
        let frames = vec2f(material.frames);
        let inset = min(0.5 * frames / vec2f(textureDimensions(image)), vec2f(0.5));
        let within = clamp(in.corner * vec2f(0.5, -0.5) + 0.5, inset, 1.0 - inset);
        texel = textureSample(image, image_sampler, (in.cell + within) / frames);
    } else {
        let disc = saturate(1.0 - dot(in.corner, in.corner));
        texel = vec4f(disc * disc * exp(2.0 * disc - 2.0));
    }
    return output(texel * in.color * softness(in.clip.xy, in.distance));
}
