"""Holds the Spark job to the answers of one machine. fuzzy and Spark's commands must be on PATH.

    python test_dedup.py Local     # in local mode
    python test_dedup.py Cluster   # on a master and two workers, one of which is killed
"""

import bz2
import gzip
import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import cloudpickle
from pyspark.sql import SparkSession

import dedup

HERE = Path(__file__).resolve().parent
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
cloudpickle.register_pickle_by_value(dedup)  # as when it is the main program


def documents(count):
    """Returns rows with boilerplate, exact copies, chains of edits and empty texts."""
    r = random.Random(1)

    def words(n):
        return [f"wörd{r.randrange(5000)}" for _ in range(n)]

    footer, texts = words(40), []
    for _ in range(count):
        text = list(r.choice(texts[-r.choice((3, 100, count)):])) if texts and r.random() < 0.6 else words(r.randrange(120)) + footer
        for _ in range(r.randrange(3) if text else 0):
            text[r.randrange(len(text))] = "changed"
        texts.append(text if r.random() < 0.98 else [])
    return [{"name": f"doc\t{i}", "text": " ".join(text) or None, "meta": {"n": i}, "part": i} for i, text in enumerate(texts)]


def lines(rows, end="\n"):
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows).encode()


def one_machine(*args):
    return subprocess.run(["fuzzy", "dedup", "docs", *args], check=True, capture_output=True).stdout


def submit(master, settings, *args):
    """Runs the job as users do, and returns its log."""
    options = [word for setting in ["spark.ui.enabled=false", *settings] for word in ("--conf", setting)]
    done = subprocess.run(["spark-submit", "--master", master, *options, HERE / "dedup.py", *args],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout[-5000:]
    return done.stdout


def written(folder):
    return b"".join(part.read_bytes() for part in sorted(Path(folder).glob("part-*")))


def script(path, body):
    Path(path).write_text(f"#!/bin/sh\n{body}\n")
    os.chmod(path, 0o755)
    return path


class InFolder(unittest.TestCase):
    def setUp(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))

    def assertSame(self, got, want):
        self.assertGreater(len(want), 1000)
        self.assertEqual(got.splitlines(), want.splitlines())


class Local(InFolder):
    @classmethod
    def setUpClass(cls):
        settings = {"spark.master": "local[2]", "spark.ui.enabled": False, "spark.ui.showConsoleProgress": False, "spark.log.level": "OFF"}
        cls.addClassCleanup(SparkSession.builder.config(map=settings).getOrCreate().stop)
        cls.rows = documents(3000)

    def setUp(self):
        super().setUp()
        self.corpus, self.out, self.kept = (os.path.abspath(name) for name in ("corpus", "out", "kept"))
        os.makedirs("corpus/a")

    def run_job(self, *args):
        dedup.main([*args, "-o", self.out, "--part-size", "0.5"])
        return written(self.out)

    def test_files_as_people_save_them(self):
        Path("corpus/a.jsonl").write_bytes(b"\xef\xbb\xbf" + lines(self.rows[:1500], "\r\n \r\n"))
        Path("corpus/a/b [1] 100%.jsonl.gz").write_bytes(gzip.compress(lines(self.rows[1500:2600])))
        Path("corpus/c.jsonl.bz2").write_bytes(bz2.compress(lines(self.rows[2600:2800])))
        Path("corpus/empty.jsonl").touch()
        with pa.output_stream("corpus/é.ndjson.zst") as file:
            file.write(lines(self.rows[2800:]).rstrip())
        self.assertSame(self.run_job(self.corpus, f"{self.corpus}/a.jsonl", "--kept", self.kept), one_machine(self.corpus))
        self.assertSame(written(self.kept), one_machine(self.corpus, "--unique").removeprefix(b"\xef\xbb\xbf"))

    def test_pairs(self):
        Path("corpus/a.jsonl").write_bytes(lines(self.rows))
        flags = ["--pairs", "--id", "name", "--threshold", "0.7", "--shingle", "3"]
        submit("local[2]", [], "corpus", "-o", "out", *flags)
        self.assertSame(written("out"), one_machine("corpus", *flags))

    def test_reference(self):
        Path("corpus/a.jsonl").write_bytes(lines(self.rows[0::2]))
        Path("corpus/b.jsonl").write_bytes(lines(self.rows[1::2]))
        flags = ["--against", f"{self.corpus}/b.jsonl"]
        self.assertSame(self.run_job(self.corpus, *flags, "--kept", self.kept), one_machine(self.corpus, *flags))
        self.assertSame(written(self.kept), one_machine(self.corpus, *flags, "--unique"))

    def test_parquet(self):
        pq.write_table(pa.Table.from_pylist(self.rows[:2500]), "corpus/a.parquet", row_group_size=200, compression="none")
        pq.write_table(pa.Table.from_pylist(self.rows[2500:]), "corpus/b.parquet")
        flags = ["--field", "TEXT", "--id", "meta.n"]
        self.assertSame(self.run_job(self.corpus, *flags, "--kept", self.kept), one_machine(self.corpus, *flags))
        one_machine(self.corpus, "--unique", "-o", "want.parquet")
        self.assertEqual(pq.read_table(self.kept).to_pylist(), pq.read_table("want.parquet").to_pylist())

    def assertFails(self, message, *args):
        with self.assertRaisesRegex(SystemExit, message):
            self.run_job(self.corpus, "--kept", self.kept, *args)
        self.assertFalse(os.path.exists(self.out) or os.path.exists(self.kept))

    def test_failing_binary(self):
        Path("corpus/a.jsonl").write_bytes(lines(self.rows[:100]))
        late = script("late", f'{shutil.which("fuzzy")} "$@" && test "$3" != join')  # its output is whole
        self.assertFails("status 1 in the step join", "--fuzzy", late)

    def test_bad_line(self):
        Path("corpus/a.jsonl").write_bytes(lines(self.rows[:2] + [{"body": "text"}] + self.rows))
        self.assertFails('a.jsonl: line 3: no field "text"')

    def test_missing_column(self):
        pq.write_table(pa.table({"text": ["one"]}), "corpus/a.parquet")
        pq.write_table(pa.table({"body": ["two", "three"]}), "corpus/b.parquet")
        self.assertFails("b.parquet: a column .* is missing")

    def test_output_is_never_replaced(self):
        Path("corpus/a.jsonl").write_bytes(lines(self.rows[:2]))
        with self.assertRaisesRegex(SystemExit, "exists already"):
            self.run_job(self.corpus, "--kept", self.corpus)
        self.assertTrue(os.path.exists("corpus/a.jsonl"))


class Cluster(InFolder):
    def test_killed_worker(self):
        Path("corpus.jsonl").write_bytes(lines(documents(20_000)))
        self.addCleanup(subprocess.run, [HERE / "loopback", "stop", "cluster"], check=True)
        master = subprocess.run([HERE / "loopback", "start", "cluster"], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
        # The first task of the join kills its own worker, which takes its share of three shuffles with it.
        here = os.getcwd()
        killer = script("killer", f"""if [ "$3" = join ] && mkdir {here}/killed 2>/dev/null; then kill -9 -$(cat ../../../$(basename $(realpath ../..)).pid); fi
exec {shutil.which("fuzzy")} "$@" """)
        # As on separate machines, a worker cannot read the files that the other left.
        settings = ["spark.scheduler.minRegisteredResourcesRatio=1", "spark.cores.max=2", "spark.shuffle.readHostLocalDisk=false"]
        log = submit(master, settings, "corpus.jsonl", "-o", "out", "--kept", "kept", "--part-size", "4", "--fuzzy", killer)
        self.assertTrue("Resubmitting" in log, "no shuffle was lost")
        self.assertSame(written("out"), one_machine("corpus.jsonl"))
        self.assertSame(written("kept"), one_machine("corpus.jsonl", "--unique"))


if __name__ == "__main__":
    unittest.main()
