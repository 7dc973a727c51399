"""Deduplicate JSON Lines or Parquet on Spark, with the answers of `fuzzy dedup docs`.

    spark-submit dedup.py corpus/ -o duplicates --kept clean

This program only moves data. Each step pipes Spark's partitions through the
fuzzy binary, which says where every message that it writes must go next.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from multiprocessing.pool import ThreadPool

import numpy as np
import pyarrow as pa
from pyspark import SparkFiles, StorageLevel
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

# These agree with internal/distributed.
PROTOCOL = 1
OFFSET_BITS = 36
MESSAGES = "part int, key long, body binary"

MOST_PARTS = 20_000  # by default; a shuffle has the square of this many blocks
PACKED = r"(?i)\.(gz|bz2|zstd?|lz4|snappy|parquet)$"
UNPACKED = 4  # about how many times its size in text such a file holds


def parse_arguments(argv):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="files or folders that every executor can read")
    add("-o", "--output", required=True, metavar="DIR", help="a new folder for the rows of duplicates, or of pairs")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--kept", metavar="DIR", help="a new folder for the kept documents")
    mode("--pairs", action="store_true", help="write every pair that reaches the threshold")
    add("--against", action="append", default=[], metavar="PATH", help="compare only with this reference")
    add("--threshold", type=float, default=0.8, metavar="S", help="the least similarity of duplicates (0.8)")
    add("--shingle", type=int, default=5, metavar="N", help="compare runs of N words (5)")
    add("--field", default="text", help="the field with each row's text (text)")
    add("--id", default="", metavar="FIELD", help="the field with each row's id (path:row)")
    add("--part-size", type=float, metavar="MB", help="text for each task (up to 64, or a 20,000th of the corpus)")
    add("--fuzzy", default=shutil.which("fuzzy"), metavar="FILE", help="the binary for the executors (from PATH)")
    args = parser.parse_args(argv)
    if not args.fuzzy or not os.path.isfile(args.fuzzy):
        parser.error("name the fuzzy binary with --fuzzy")
    if not 0 < args.threshold <= 1 or args.shingle < 1 or args.part_size is not None and not args.part_size > 0:
        parser.error("--threshold must be above 0 and at most 1, and --shingle and --part-size above 0")
    if args.kept and args.kept.rstrip("/") == args.output.rstrip("/"):
        parser.error("-o and --kept name one folder")
    return args


def locate(spark, name):
    """Returns the Hadoop file system of a path, and the path in full."""
    path = spark._jvm.org.apache.hadoop.fs.Path(name)
    system = path.getFileSystem(spark._jsc.hadoopConfiguration())
    return system, system.makeQualified(path)


def list_files(spark, paths):
    """Returns each file at paths once, by its URI, named and ordered as on one machine."""

    def walk(system, status, name, depth):
        base, path = status.getPath().getName(), status.getPath().toString()
        hidden = base.startswith((".", "_")) and not (status.isDirectory() and depth == 0)
        if hidden and depth == 0 or base.endswith(".xz"):
            sys.exit(f"{name}: Spark reads no xz, and no file whose name starts with _ or a dot")
        elif hidden:
            return
        elif status.isDirectory():
            for child in system.listStatus(status.getPath()):
                yield from walk(system, child, name.rstrip("/") + "/" + child.getPath().getName(), depth + 1)
        elif depth == 0 or re.search(r"(?i)\.(jsonl?|ndjson|parquet)(\.\w+)?$|^part-", base):
            uri = spark._jvm.org.apache.hadoop.fs.Path(path).toUri().toString()
            yield uri, {"Name": name, "Bytes": status.getLen(), "path": path, "depth": depth}
        else:
            print(f"{name}: skipped, as it is not named as JSON Lines or Parquet", file=sys.stderr)

    files = {}
    for name in paths:
        system, path = locate(spark, name)
        if not system.exists(path):
            sys.exit(f"{name}: no such file or folder")
        for uri, file in sorted(walk(system, system.getFileStatus(path), name, 0), key=lambda f: f[1]["Name"]):
            files.setdefault(uri, file)
    return files


def plan(spark, args):
    """Returns the files, the reference first, and the job that every task is told."""
    reference, inputs = list_files(spark, args.against), list_files(spark, args.paths)
    for uri in reference.keys() & inputs.keys():  # it belongs to the list that names it more closely
        del (inputs if reference[uri]["depth"] <= inputs[uri]["depth"] else reference)[uri]
    if not inputs or args.against and not reference:
        sys.exit(f"{', '.join(args.against if inputs else args.paths)}: no JSON Lines or Parquet to read")
    files = reference | inputs
    text = sum(f["Bytes"] * (UNPACKED if re.search(PACKED, f["Name"]) else 1) for f in files.values())
    cores = spark.sparkContext.defaultParallelism
    part_bytes = max(min(text // cores, 64_000_000), text // MOST_PARTS, 1_000_000)
    part_bytes = max(int(args.part_size * 1e6), 1) if args.part_size else part_bytes
    splits = 0
    for uri, file in files.items():
        file.update(FirstSplit=splits, Reference=uri in reference)
        splits += file["Bytes"] // part_bytes + 1
    return files, {
        "Protocol": PROTOCOL, "Parts": max(-(-text // part_bytes), cores), "PartBytes": part_bytes, "Splits": splits,
        "Threshold": args.threshold, "Shingle": args.shingle, "Field": args.field, "ID": args.id, "Pairs": args.pairs,
        "Files": [{key: f[key] for key in ("Name", "Bytes", "FirstSplit", "Reference")} for f in files.values()],
    }


def read_parquet(spark, paths, names):
    """Returns the rows, and the expression that writes the named columns as JSON."""

    def columns(frame):
        return [F.col(f"`{name}`" if name in frame.columns else name).alias(name) for name in names]

    def check(path):  # Spark would read a missing column as nulls, which are all alike
        frame = spark.read.parquet(path)
        try:
            frame.select(columns(frame))
        except AnalysisException:
            return f"{path}: a column of --field or --id is missing; the columns are {', '.join(frame.columns)}"

    with ThreadPool(16) as pool:
        if fault := next(filter(None, pool.map(check, paths)), None):
            sys.exit(fault)
    rows = spark.read.parquet(*paths, mergeSchema=True)
    typed = zip(columns(rows), rows.select(columns(rows)).dtypes)
    texts = [column.cast("string").alias(name) if kind == "binary" else column for column, (name, kind) in typed]
    return rows, F.to_json(F.struct(texts), {"ignoreNullFields": "false"})


def read(spark, files, job, parquet):
    """Returns each row of files, with a line of JSON for it and its place in the corpus."""
    spark.conf.set("spark.sql.files.maxPartitionBytes", job["PartBytes"])
    spark.conf.set("spark.sql.files.minPartitionNum", 1)  # or splits could be shorter
    spark.conf.set("spark.sql.files.ignoreCorruptFiles", False)
    spark.conf.set("spark.sql.files.ignoreMissingFiles", False)
    paths = [re.sub(r"[][{}*?\\]", r"\\\g<0>", file["path"]) for file in files.values()]  # they are no patterns
    names = [name for name in (job["Field"], job["ID"]) if name]
    rows, line = read_parquet(spark, paths, names) if parquet else (spark.read.text(paths), F.col("value"))
    rows = rows.select(
        F.struct("*").alias("row"), line.alias("line"), "_metadata.file_path", "_metadata.file_size",
        F.expr(f"_metadata.file_block_start div {job['PartBytes']}").alias("split"),
        # The low 33 bits count the rows of a task, which reads each split in order.
        F.monotonically_increasing_id().bitwiseAND(2**33 - 1).alias("offset"))
    listed = pa.Table.from_pylist([{"file_path": uri, "file_size": f["Bytes"], "first": f["FirstSplit"]}
                                   for uri, f in files.items()])
    rows = rows.join(F.broadcast(spark.createDataFrame(listed)), ["file_path", "file_size"], "left")
    first = F.coalesce("first", F.raise_error(F.concat("file_path", F.lit(": changed while it was being read"))))
    place = F.shiftleft(first + F.col("split"), OFFSET_BITS) + F.col("offset")
    return rows.select("row", "line", place.alias("place"))


def write_batch(stream, batch):
    parts, keys, bodies = batch["part"].to_numpy(), batch["key"].to_numpy(), batch["body"].cast(pa.binary())
    _, starts, data = bodies.buffers()
    starts = np.frombuffer(starts, "<i4", len(batch) + 1, 4 * bodies.offset)
    stream.writelines((struct.pack("<i", len(batch)), parts, keys, starts - starts[0], data[starts[0]:starts[-1]]))


def read_batches(stream):
    while n := struct.unpack("<i", stream.read(4))[0]:
        parts, keys = np.frombuffer(stream.read(4 * n), "<i4"), np.frombuffer(stream.read(8 * n), "<i8")
        starts = np.frombuffer(stream.read(4 * n + 4), "<i4")
        buffers = [None, pa.py_buffer(starts), pa.py_buffer(stream.read(starts[-1]))]
        yield pa.record_batch([parts, keys, pa.Array.from_buffers(pa.binary(), n, buffers)], ["part", "key", "body"])


def pipe(binary, step, job):
    """Returns the function that runs one task of a step, on batches of messages."""

    def task(batches):
        folder = SparkFiles.getRootDirectory()
        with tempfile.TemporaryFile(dir=folder) as output, tempfile.TemporaryFile(dir=folder) as errors:
            child = subprocess.Popen([SparkFiles.get(binary), "dedup", "stream", step],
                                     stdin=subprocess.PIPE, stdout=output, stderr=errors, pipesize=1 << 20)
            with contextlib.suppress(BrokenPipeError), child:  # if it stops reading, its status says why
                child.stdin.write(job.value)
                for batch in filter(len, batches):
                    write_batch(child.stdin, batch)
                child.stdin.write(struct.pack("<i", 0))
            if child.returncode:
                errors.seek(0)
                said = errors.read(4096).decode(errors="replace").strip()
                raise ChildProcessError(said or f"{binary} ended with status {child.returncode} in the step {step}")
            output.seek(0)
            yield from read_batches(output)

    return task


def find(spark, rows, job, fuzzy):
    """Returns the rows to print, as messages. A duplicate's key is its place."""
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", 256)  # a message is up to 64 KB
    spark.sparkContext.addFile(os.path.abspath(fuzzy))
    binary, told = os.path.basename(fuzzy), spark.sparkContext.broadcast(json.dumps(job).encode() + b"\n")
    greedy = not job["Pairs"] and not job["Files"][0]["Reference"]
    messages = rows.select(F.lit(0).alias("part"), F.col("place").alias("key"), rows.line.cast("binary").alias("body"))
    messages = messages.mapInArrow(pipe(binary, "shingle", told), MESSAGES)
    for step in ["count", "route", "join"] + ["settle"] * greedy + ["print"]:
        messages = messages.repartitionById(job["Parts"], "part").sortWithinPartitions("key")
        messages = messages.mapInArrow(pipe(binary, step, told), MESSAGES)
    return messages if job["Pairs"] else messages.sortWithinPartitions("key")


def without(spark, rows, duplicates, job):
    """Returns the rows that are neither of the reference nor duplicates, in order."""
    # Both sides of the join are parted alike, so the documents are shuffled once.
    # An anti-join would be planned ahead of the parting, and shuffle them twice.
    spark.conf.set("spark.sql.requireAllClusterKeysForCoPartition", False)
    part = F.expr(f"cast(shiftright(place, {OFFSET_BITS}) * {job['Parts']} div {job['Splits']} as int)")
    first = min(file["FirstSplit"] for file in job["Files"] if not file["Reference"])
    rows = rows.where(F.col("place") >= first << OFFSET_BITS)
    duplicates = duplicates.select(F.col("key").alias("place"), F.lit(True).alias("dropped"))
    sides = [side.withColumn("part", part).repartitionById(job["Parts"], "part") for side in (rows, duplicates)]
    joined = sides[0].join(sides[1].hint("merge"), ["part", "place"], "left")
    return joined.where(F.isnull("dropped")).sortWithinPartitions("part", "place").select("row.*")


def main(argv):
    args = parse_arguments(argv)
    spark = SparkSession.builder.appName("fuzzy dedup").getOrCreate()
    outputs = [locate(spark, name) for name in (args.output, args.kept) if name]
    for system, path in outputs:
        if system.exists(path):
            sys.exit(f"{path.toString()}: exists already; name a new folder")
    files, job = plan(spark, args)
    parquet, *others = {file["Name"].lower().endswith(".parquet") for file in files.values()}
    if others:
        sys.exit("the files are both JSON Lines and Parquet; give one kind")
    rows = read(spark, files, job, parquet)
    found = find(spark, rows, job, args.fuzzy)
    try:
        if args.kept:
            found.persist(StorageLevel.DISK_ONLY)
        found.select(F.col("body").cast("string")).write.text(args.output)
        if args.kept and parquet:
            without(spark, rows, found, job).write.parquet(args.kept)
        elif args.kept:  # any line without a brace is blank
            without(spark, rows.where(F.col("row.value").contains("{")), found, job).write.text(args.kept)
    except BaseException as error:
        spark.sparkContext.cancelAllJobs()
        for system, path in outputs:
            system.delete(path, True)
        if cause := re.search(r"^ChildProcessError: (.*)", str(error), re.MULTILINE):
            sys.exit(cause[1])
        raise


if __name__ == "__main__":
    main(sys.argv[1:])
