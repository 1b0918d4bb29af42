"""Arrays that lie on a CUDA device: a small library of the stand-in's, or any real ones."""

import ctypes
import importlib.util
import os
import pickle
import subprocess
import sys
import types

import hotexpr
import numpy as np
import pytest

CUDA = hotexpr.Options(device="cuda")
driver = ctypes.CDLL("libcuda.so.1")
IS_STAND_IN = hasattr(driver, "stand_in_live_count")


class Tensor:
    """The stand-in's memory is the CPU's, so a NumPy array can describe it."""

    device = "gpu"

    def __init__(self, view):
        self.view = view

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        assert stream == 1
        return self.view.__dlpack__()

    def __array_namespace__(self):
        return stand_in

    def __array__(self, *_, **__):
        raise TypeError("no implicit copies")

    def __getitem__(self, key):
        return Tensor(self.view[*np.index_exp[key], ...])

    def __iter__(self):
        return (self[at] for at in range(len(self.view)))

    def reshape(self, shape):
        return Tensor(self.view.reshape(shape))

    shape = property(lambda self: self.view.shape)
    T = property(lambda self: Tensor(self.view.T))


def empty(shape, dtype, device="gpu"):
    assert device == "gpu"
    context, address = ctypes.c_void_p(), ctypes.c_void_p()
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    driver.cuInit(0)
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    driver.cuCtxPushCurrent_v2(context)
    driver.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(size + 1))
    driver.cuCtxPopCurrent_v2(ctypes.byref(context))
    memory = (ctypes.c_char * size).from_address(address.value)
    return Tensor(np.frombuffer(memory, dtype).reshape(shape))


def asarray(value, dtype=None, device="gpu"):
    numbers = np.asarray(
        getattr(value, "view", value) if isinstance(value, Tensor) else value, dtype
    )
    tensor = empty(numbers.shape, numbers.dtype, device)
    tensor.view[...] = numbers
    return tensor


stand_in = types.SimpleNamespace(
    empty=empty,
    asarray=asarray,
    float32=np.float32,
    float64=np.float64,
    moveaxis=lambda it, source, target: Tensor(np.moveaxis(it.view, source, target)),
)


def real_libraries():
    if importlib.util.find_spec("cupy"):
        import cupy

        yield pytest.param((cupy.asarray, cupy.asnumpy), id="cupy")
    if importlib.util.find_spec("torch"):
        import torch

        yield pytest.param(
            (lambda it: torch.asarray(it).cuda(), lambda it: it.cpu().numpy()), id="torch"
        )
    if importlib.util.find_spec("jax"):
        import jax

        jax.config.update("jax_enable_x64", True)
        yield pytest.param((jax.numpy.asarray, np.asarray), id="jax")


@pytest.fixture(params=[(asarray, lambda it: it.view)] if IS_STAND_IN else list(real_libraries()))
def library(request):
    return request.param


def both(source, signature):
    return hotexpr.compile(source, signature, CUDA), hotexpr.compile(source, signature)


def assert_same(got, known):
    assert got.dtype == known.dtype
    np.testing.assert_array_equal(got, known, strict=True)


@pytest.mark.parametrize("dtype", ["d", "f"])
def test_broadcasts_with_numbers_and_other_arrays(library, dtype):
    there, back = library
    f, known = both("a*sin(x) + y*z; q[abs(y)] + w", "x, y, z, w; a, q[]")
    x, y = np.linspace(-3, 3, 12, dtype=dtype).reshape(3, 4), np.arange(3, dtype=dtype)
    q = np.array([5, 6, 7], dtype)
    results = f(there(x).T, there(y), 2.5, y, a=0.1, q=there(q))
    for got, wanted in zip(results, known(x.T, y, 2.5, y, a=0.1, q=q), strict=True):
        assert_same(back(got), wanted)


def test_vectors_derivatives_and_whole_numbers(library):
    there, back = library
    f, known = both("du = [k[0]*u[1], -k[1]*exp(u[0])]", "u[2]; k[2] -> du[2]")
    u = np.arange(10).reshape(2, 5)
    assert_same(back(f(there(u), k=[2, 3])), known(u, k=[2, 3]))
    assert_same(back(f.jacobian("k")(there(u), k=[2, 3])), known.jacobian("k")(u, k=[2, 3]))
    assert back(f(there(u[:, :0]), k=[2, 3])).shape == (2, 0)


def test_writes_in_place(library):
    there, back = library
    f, x = hotexpr.compile("2*x", "x", CUDA), there(np.arange(4.0))
    if hasattr(x, "block_until_ready"):
        with pytest.raises(TypeError, match="cannot be written"):
            f(x, out=x)
        return
    assert f(x, out=x) is x and back(x).tolist() == [0, 2, 4, 6]
    pair = there(np.zeros((2, 4)))
    hotexpr.compile("v = [x, -x]", "x -> v[2]", CUDA)(x, out=pair)
    assert back(pair)[1].tolist() == [0, -2, -4, -6]
    with pytest.raises(TypeError, match="out must"):
        f(x, out=there(np.zeros(4, "f")))
    with pytest.raises(TypeError, match="out must"):
        f(x, out=np.zeros(4))


def test_errors_name_their_cause(library):
    there, _ = library
    x = there(np.arange(4.0))
    with pytest.raises(hotexpr.Error, match="small") as raised:
        hotexpr.compile("require(x < 2, x, 'small')", "x", CUDA)(x)
    assert raised.value.point == 2
    with pytest.raises(hotexpr.Error, match="option device"):
        hotexpr.compile("x", "x")(x)
    with pytest.raises(hotexpr.Error, match="not for CUDA"):
        hotexpr.compile("x", "x", hotexpr.Options(device="opencl"))(x)
    with pytest.raises(TypeError, match="real numbers"):
        hotexpr.compile("x", "x", CUDA)(there(np.array([1j])))
    with pytest.raises(hotexpr.Error, match="does not fit"):
        hotexpr.compile("x + y", "x, y", CUDA)(x, there(np.zeros(3)))


def test_numpy_is_copied_and_a_pickle_keeps_the_device():
    f, known = both("exp(x)*y", "x, y")
    x = np.linspace(0, 1, 1000)
    assert_same(pickle.loads(pickle.dumps(f))(x[::-1, None], x[:7]), known(x[::-1, None], x[:7]))
    with pytest.raises(hotexpr.Error, match="a device has no function 'gamma'"):
        pickle.loads(pickle.dumps(hotexpr.compile("gamma(x)", "x", CUDA)))(x)


@pytest.mark.skipif(not IS_STAND_IN, reason="needs a machine without a GPU")
@pytest.mark.parametrize(
    ("device", "env", "words"),
    [
        ("cuda", {"LD_LIBRARY_PATH": ""}, "the CUDA driver was not found, as libcuda.so.1"),
        ("cuda", {"STAND_IN_HAS_NO_DEVICE": ""}, "no CUDA-capable device is detected"),
        ("opencl", {"OCL_ICD_VENDORS": os.devnull}, "OpenCL knows of none"),
    ],
)
def test_a_missing_device_is_named(device, env, words):
    code = f"import hotexpr as h; h.compile('x', 'x', h.Options(device='{device}'))([1.0, 2.0])"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 1 and "there is no device" in done.stderr and words in done.stderr
