"""Runs f0.glsl, f1.glsl... as compute shaders, from points.bin to results.bin."""

from array import array
from itertools import count, islice
from pathlib import Path

import moderngl

context = moderngl.create_context(standalone=True, backend="egl", require=430)
numbers = iter(array("d", Path("points.bin").read_bytes()))
results = array("d")
for index in count():
    if not (counts := [int(number) for number in islice(numbers, 4)]):
        break
    inputs, params, outputs, points = counts
    arrays = [("a", inputs, 0), ("b", params, inputs)]
    loads = "".join(
        f"float {name}[{size}]; for (int i = 0; i < {size}; i++) "
        f"{name}[i] = given[point*{inputs + params} + {first} + i];"
        for name, size, first in arrays
        if size
    )
    shader = context.compute_shader(f"""#version 430
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Given {{ float given[]; }};
        layout(std430, binding = 1) buffer Found {{ float found[]; }};
        {Path(f"f{index}.glsl").read_text()}
        void main() {{
            int point = int(gl_GlobalInvocationID.x);
            {loads} float c[{outputs}];
            f{index}({"".join(f"{name}, " for name, size, _ in arrays if size)}c);
            for (int i = 0; i < {outputs}; i++) found[point*{outputs} + i] = c[i];
        }}""")
    given = context.buffer(array("f", [*islice(numbers, (inputs + params) * points), 0]))
    found = context.buffer(reserve=4 * outputs * points + 4)
    given.bind_to_storage_buffer(0)
    found.bind_to_storage_buffer(1)
    shader.run(points)
    context.finish()
    results.extend(array("f", found.read())[:-1].tolist())
Path("results.bin").write_bytes(results.tobytes())
