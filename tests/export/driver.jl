# Runs f0, f1... from points.bin to results.bin.
include("all.jl")

open("results.bin", "w") do results
    points = open("points.bin")
    numbers(count) = read!(points, zeros(count))
    for index in Iterators.takewhile(_ -> !eof(points), Iterators.countfrom(0))
        inputs, params, outputs, count = Int.(numbers(4))
        for _ in 1:count
            values = Vector{Any}(undef, outputs)
            getfield(Main, Symbol("f", index))(numbers(inputs), numbers(params), values)
            @assert all(value isa (ARGS[1] == "float" ? Float32 : Float64) for value in values)
            write(results, Float64.(values))
        end
    end
end
