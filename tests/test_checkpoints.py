"""Checkpoints against the files that torch and safetensors write."""

import json
import random
import subprocess
import zipfile
from collections import OrderedDict
from pathlib import Path

import pytest
import torch
from conftest import BINARY
from safetensors.torch import save_file

PROBE = BINARY.with_name("probe-checkpoint")
SAFETENSORS = "model.safetensors"
TORCH = "pytorch_model.bin"


def save_safetensors(tensors, path):
    save_file({name: t.detach().contiguous().clone() for name, t in tensors.items()}, path)


def save_stream(tensors, path, **options):
    torch.save(tensors, path, _use_new_zipfile_serialization=False, **options)


def save_rezipped(tensors, path, compression=zipfile.ZIP_STORED):
    """With every size and offset in a zip64 field, as beyond 4 GB."""
    torch.save(tensors, "original")
    with pytest.MonkeyPatch.context() as patch, zipfile.ZipFile("original") as original:
        patch.setattr(zipfile, "ZIP64_LIMIT", 0)
        with zipfile.ZipFile(path, "w", compression) as copy:
            for name in original.namelist():
                copy.writestr(name, original.read(name))


FORMATS = {
    "safetensors": (SAFETENSORS, save_safetensors),
    "zip": (TORCH, torch.save),
    "zip64": (TORCH, save_rezipped),
    "stream": (TORCH, save_stream),
    "stream-protocol-4": (TORCH, lambda t, path: save_stream(t, path, pickle_protocol=4)),
}
each_format = pytest.mark.parametrize(("file", "save"), FORMATS.values(), ids=FORMATS)


def probe(*arguments):
    command = [PROBE, ".", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env={}, timeout=20)


def printed(tensors):
    """What the probe should print."""
    return b"".join(
        f"{name}\t{' '.join(map(str, t.shape))}\n".encode() + t.detach().float().numpy().tobytes()
        for name, t in sorted(tensors.items())
        if t.is_floating_point()
    )


def assert_reads(tensors, *arguments):
    result = probe(*arguments)
    assert result.returncode == 0, result.stderr.decode()
    assert result.stdout == printed(tensors)


def refusal():
    result = probe()
    assert result.returncode == 2, result.stderr
    assert b"Fix: " in result.stderr
    return result.stderr.decode(errors="replace")


def varied_tensors():
    torch.manual_seed(0)
    shared = torch.randn(4, 5, 6)
    tensors = torch.nn.Linear(3, 2).state_dict()  # An OrderedDict with attributes.
    tensors.update(
        whole=shared,
        tied=shared,
        offset=shared[2],
        transposed=shared[1].T,
        permuted=shared.permute(2, 0, 1),
        stepped=shared[1:, ::2, 1:2],
        expanded=shared[0, 0].expand(3, 6),
        parameter=torch.nn.Parameter(torch.randn(3)),
        scalar=torch.tensor(2.5),
        empty=torch.zeros(0, 3),
        fp16=shared.half()[1:].mT,
        bf16=shared.bfloat16()[1],
        fp64=shared[0].double(),
        position_ids=torch.arange(7).expand(1, -1),
        mask=torch.ones(3, dtype=torch.bool),
    )
    return tensors


@each_format
def test_tensors_match_in_pieces_of_any_size(file, save):
    tensors = varied_tensors()
    save(tensors, file)
    for piece in (1, 7, 33, 1000):
        assert_reads(tensors, piece)


def test_large_strided_tensors_match():
    matrix = torch.randn(300, 1500)
    tensors = {"a": matrix.T, "b": matrix[:, 3:5], "c": matrix.half().T, "d": matrix.bfloat16()}
    torch.save(tensors, TORCH)
    for piece in (10_007, 1_000_000):
        assert_reads(tensors, piece)


def test_every_fp16_number_converts_exactly():
    numbers = torch.arange(-32768, 32768, dtype=torch.int16).view(torch.float16)
    save_file({"all": numbers}, SAFETENSORS)
    read = torch.frombuffer(bytearray(probe().stdout.partition(b"\n")[2]), dtype=torch.float32)
    torch.testing.assert_close(read, numbers.float(), rtol=0, atol=0, equal_nan=True)


def test_python_2_state_dicts_are_read():
    tensors = {"weight": torch.randn(2, 3)}

    class ListOfPairs:
        def __reduce__(self):
            return OrderedDict, ([list(pair) for pair in tensors.items()],)

    save_stream(ListOfPairs(), TORCH)
    assert_reads(tensors)


def write_index(file, shards):
    Path(f"{file}.index.json").write_text(json.dumps({"weight_map": shards}))


@each_format
def test_shards_are_joined(file, save):
    tensors = varied_tensors()
    shards = {name: f"{i % 3}-{file}" for i, name in enumerate(tensors)}
    for shard in set(shards.values()):
        save({name: t for name, t in tensors.items() if shards[name] == shard}, shard)
    write_index(file, shards)
    assert_reads(tensors)


@pytest.mark.parametrize(
    ("shards", "cause"),
    [
        ({"a": "../one"}, "outside the model"),
        ({"a": "/one"}, "outside the model"),
        ({"a": "one", "b": "three"}, 'lacks the shard "three"'),
        ({"a": "one", "b": "two"}, 'repeats the tensor "a"'),
        ({"a": 1}, "weight_map"),
        ({}, "no shards"),
    ],
)
def test_bad_indexes_are_refused(shards, cause):
    for shard in ("one", "two"):
        save_file({"a": torch.ones(1)}, shard)
    write_index(SAFETENSORS, shards)
    assert cause in refusal()


def test_safetensors_are_preferred():
    assert "has neither" in refusal()
    torch.save({"a": torch.zeros(1)}, TORCH)
    save_file({"a": torch.ones(1)}, SAFETENSORS)
    assert_reads({"a": torch.ones(1)})


def test_a_git_lfs_pointer_is_named():
    Path(SAFETENSORS).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\n")
    assert "git lfs pull" in refusal()


@pytest.mark.parametrize("save", [torch.save, save_stream])
def test_code_in_a_pickle_is_refused_by_name(save):
    class Greeting:
        def __reduce__(self):
            return print, ("hello",)

    save({"a": torch.ones(1), "b": Greeting()}, TORCH)
    assert '.print"' in refusal()


def test_other_contents_are_refused_with_their_cause():
    tensors = {"a": torch.ones(1)}
    torch.save([tensors], TORCH)
    assert "other than a state dict" in refusal()
    torch.save({"model": tensors}, TORCH)
    assert "top level" in refusal()
    torch.save({"a": torch.ones(1).expand(10**6, 10**6)}, TORCH)
    assert "larger than the file" in refusal()
    save_rezipped(tensors, TORCH, zipfile.ZIP_DEFLATED)
    assert "compressed" in refusal()
    save_file({"a": torch.ones(1).to(torch.float8_e5m2)}, SAFETENSORS)
    assert "F8_E5M2" in refusal()


def test_deep_nesting_is_refused():
    Path(TORCH).write_bytes(b"\x80\x02N" + b"\x85" * 500_000 + b".")
    assert "not from torch.save" in refusal()
    header = b'{"a":' + b"[" * 500_000 + b"]" * 500_000 + b"}"
    Path(SAFETENSORS).write_bytes(len(header).to_bytes(8, "little") + header)
    assert "damaged" in refusal()


@pytest.mark.parametrize(
    ("shape", "offsets"),
    [([2**62 + 2], [0, 8]), ([2**32, 2**32], [0, 0]), ([-2], [0, 8]), ([1], [4, 8]), ([2], [8, 0])],
)
def test_impossible_sizes_are_refused(shape, offsets):
    header = json.dumps({"a": {"dtype": "F32", "shape": shape, "data_offsets": offsets}}).encode()
    Path(SAFETENSORS).write_bytes(len(header).to_bytes(8, "little") + header + bytes(8))
    assert "damaged" in refusal()


@each_format
def test_truncated_files_are_refused(file, save):
    save(varied_tensors(), file)
    whole = Path(file).read_bytes()
    for size in [0, 1, 8, 9, len(whole) - 1, *random.Random(1).sample(range(len(whole)), 30)]:
        Path(file).write_bytes(whole[:size])
        assert "cut short" in refusal(), size


@each_format
def test_changed_bytes_are_refused_or_harmless(file, save):
    save(varied_tensors(), file)
    whole = Path(file).read_bytes()
    draw = random.Random(2)
    statuses = set()
    for _ in range(150):
        changed = bytearray(whole)
        for _ in range(draw.randint(1, 3)):
            changed[draw.randrange(len(whole))] ^= draw.choice([1, 0x80, draw.randrange(256)])
        Path(file).write_bytes(changed)
        statuses.add(probe().returncode)
    assert statuses == {0, 2}
