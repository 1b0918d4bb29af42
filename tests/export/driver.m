% Runs f0, f1... from points.bin to results.bin.
warning('error', 'Octave:language-extension');
points = fopen('points.bin');
results = fopen('results.bin', 'w');
functions = arrayfun(@(index) str2func(sprintf('f%d', index - 1)), 1:numel(glob('f*.m')), ...
                     'UniformOutput', false);
% Reads each file while syntax that only Octave has is an error.
cellfun(@nargin, functions);
warning('off', 'Octave:language-extension');
for index = 1:numel(functions)
    counts = fread(points, 4, 'double');
    for point = 1:counts(4)
        inputs = fread(points, counts(1), 'double');
        values = functions{index}(inputs, fread(points, counts(2), 'double'));
        assert(isreal(values) && iscolumn(values), 'f%d is not a real column', index - 1);
        fwrite(results, values, 'double');
    end
end
fclose(results);
