"""Stand-ins for the arrays of a GPU library, and a window on the simulated device."""

import collections
import ctypes

import numpy as np
import pytest

import abut

needs_cuda = pytest.mark.skipif(not abut.cuda_available(), reason="there is no CUDA back end")

_module = ctypes.CDLL(abut._core.__file__)
needs_simulator = pytest.mark.skipif(
    not hasattr(_module, "abut_simulated_ledger"), reason="the device is not simulated"
)

Ledger = collections.namedtuple("Ledger", "launches waits copied pageable pending allocations")


def ledger(stream):
    numbers = (ctypes.c_size_t * 6)()
    _module.abut_simulated_ledger(ctypes.c_void_p(stream), numbers)
    return Ledger(*numbers)


def cost_of(call, stream=1):
    """What a call asks of a stream once it has its buffers."""
    call()
    before = ledger(stream)
    call()
    return Ledger(*np.subtract(ledger(stream), before).tolist())


def set_device(index):
    _module.abut_simulated_set_device(index)


class Tensor(ctypes.Structure):
    """The start of DLPack's DLTensor."""

    _fields_ = [("data", ctypes.c_void_p), ("device", ctypes.c_int32 * 2)]


def tensor_in(capsule):
    get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return Tensor.from_address(
        get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    )


def address_of(array):
    capsule = array.__dlpack__()
    return tensor_in(capsule).data


def copy_later(to, source, stream):
    size = ctypes.c_size_t(int(np.prod(source.shape)) * source.dtype.itemsize)
    ends = (ctypes.c_void_p(array._address) for array in (to, source))
    _module.abut_simulated_copy(*ends, size, ctypes.c_void_p(stream))


class Foreign:
    """`view(values)` on the device, with its strides. NumPy makes the capsule."""

    def __init__(self, values, view=lambda array: array, device=(2, 0)):
        values = np.array(values, order="C")
        self.memory = abut.cuda.DeviceArray(values)
        self.host = view(values)
        self.offset = self.host.ctypes.data - values.ctypes.data
        self.shape, self.dtype, self.device = self.host.shape, self.host.dtype, device
        self.streams = []

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, stream=None):
        self.streams.append(stream)
        capsule = self.host.__dlpack__()
        tensor_in(capsule).data = self.memory._address + self.offset
        tensor_in(capsule).device[:] = self.device
        return capsule


class OnHost:
    """An array of the simulated device as NumPy can take it, with no copy."""

    def __init__(self, array, stream=None):
        self.array, self.stream = array, stream

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, **_):
        capsule = self.array.__dlpack__(stream=self.stream)
        assert tuple(tensor_in(capsule).device) == self.array.__dlpack_device__() == (2, 0)
        tensor_in(capsule).device[0] = 1
        return capsule
