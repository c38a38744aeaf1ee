fn shade(surface: Surface) -> vec3f {
    return daylight(surface, 1.0);
}
