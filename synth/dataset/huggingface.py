"""Let Hugging Face's `imagefolder` loader read a dataset whose lines differ in their keys or types.

That loader takes each split's types from the first 10 MB of its `metadata.jsonl`. It refuses splits that disagree,
and later lines that do not fit fail or lose their keys. JSON cannot state the type of an absent value, but Parquet
can, and the loader prefers archives named `data/<split>-00000-of-00001.zip` to any other file. So a dataset that it
would misread gets such archives, each with a split's files and a `metadata.parquet`.
"""

import logging
import zipfile
from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from facewright.core.ledger import Ledger
from facewright.synth.dataset.layout import METADATA
from facewright.synth.dataset.metadata import files_in
from facewright.synth.dataset.stored import StoredDataset, open_splits

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)

_CHUNK_BYTES = 10 << 20  # the loader reads this much at a time
_BLOCK_BYTES = _CHUNK_BYTES // 32  # and has Arrow parse it in blocks of this size
_BATCH_RECORDS = 500


def structure_of(value: object) -> Hashable:
    """The keys and types in a rendered `value`, without its contents. An array's first row stands for all its rows."""
    if isinstance(value, dict):
        kinds = tuple(map(type, value.values()))
        return tuple(value), tuple(map(structure_of, value.values())) if dict in kinds or list in kinds else kinds
    if isinstance(value, list):
        if value and isinstance(value[0], list):
            return (structure_of(value[0]),)
        return frozenset(map(structure_of if value and isinstance(value[0], dict) else type, value))
    return type(value).__name__


def update_archives(folder: Path, is_uniform: bool) -> None:
    """Write the archives if the dataset in `folder` needs them, and remove them if it no longer does.

    `is_uniform` says that all lines are known to have one structure, which saves reading them.
    """
    splits, ledger = open_splits(folder), Ledger(folder)
    paths = {name: folder / "data" / f"{name}-00000-of-00001.zip" for name in splits}
    if is_uniform or _loads_as_it_is([split.folder / METADATA for split in splits.values()]):
        for path in paths.values():
            ledger.remove(path)
        return

    import pyarrow as pa

    try:
        schemas = [pa.schema(batch.type) for split in splits.values() for batch in _batches(split)]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        log.warning(
            "%s: Hugging Face's loader cannot read labels whose kinds of value differ, as those of a hook may: %s",
            folder,
            error,
        )
        return
    ledger.require_replaceable(paths.values())
    (folder / "data").mkdir(exist_ok=True)
    for name, path in paths.items():
        with ledger.replacing(path) as file:
            _write_archive(splits[name], schema, file)
    log.warning(
        "%s holds a copy for Hugging Face's loader, since the lines differ in their keys; "
        "after editing the dataset, run this command again to renew it",
        folder / "data",
    )


def _loads_as_it_is(paths: list[Path]) -> bool:
    """Whether the first chunks of all the files have the same types, and every later chunk fits them."""
    if len(paths) == 1 and paths[0].stat().st_size <= _BLOCK_BYTES:
        return True

    import pyarrow as pa
    import pyarrow.json

    options, firsts = pyarrow.json.ReadOptions(block_size=_BLOCK_BYTES), []
    try:
        for path in paths:
            with path.open("rb") as file:
                chunks = iter(lambda: file.read(_CHUNK_BYTES) + file.readline(), b"")
                for number, chunk in enumerate(chunks):
                    table = pyarrow.json.read_json(pa.BufferReader(chunk), options)
                    table.validate()  # Arrow can build a broken table when a block has only empty lists
                    if number == 0:
                        firsts.append(table.schema)
                    elif pa.unify_schemas([firsts[-1], table.schema], promote_options="permissive") != firsts[-1]:
                        return False
    except pa.ArrowException:
        return False
    return all(_unordered(pa.struct(first)) == _unordered(pa.struct(firsts[0])) for first in firsts)


def _unordered(kind: "pa.DataType") -> Mapping[str, object] | str:
    """A type in a form that compares equal whatever the order of its keys, as the loader's features do."""
    fields = [kind.field(index) for index in range(kind.num_fields)]
    return {field.name: _unordered(field.type) for field in fields} or str(kind)


def _batches(split: StoredDataset, kind: "pa.DataType | None" = None) -> Iterator["pa.StructArray"]:
    import pyarrow as pa

    records = split.records()
    while batch := list(islice(records, _BATCH_RECORDS)):
        yield pa.array(batch, kind)


def _write_archive(split: StoredDataset, schema: "pa.Schema", file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    with zipfile.ZipFile(file, "w") as archive:  # members made from a bare `ZipInfo` carry no date
        with (
            archive.open(zipfile.ZipInfo("metadata.parquet"), "w", force_zip64=True) as member,
            pyarrow.parquet.ParquetWriter(member, schema) as table,
        ):
            for batch in _batches(split, pa.struct(schema)):
                table.write_batch(pa.RecordBatch.from_struct_array(batch))
        for name in dict.fromkeys(name for record in split.records() for name in files_in(record).values()):
            archive.writestr(zipfile.ZipInfo(name), (split.folder / name).read_bytes())
