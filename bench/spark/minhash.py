"""Spark ML's MinHashLSH self-join: minhash.py CORPUS OUTPUT THRESHOLD TABLES."""

import sys

from pyspark.ml.feature import HashingTF, MinHashLSH, NGram, RegexTokenizer
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

corpus, output, threshold, tables = sys.argv[1], sys.argv[2], float(sys.argv[3]), int(sys.argv[4])
spark = SparkSession.builder.getOrCreate()
rows = spark.read.schema("id long, text string").json(corpus)
rows = RegexTokenizer(inputCol="text", outputCol="words", pattern=r"[^\p{L}\p{N}\p{M}]+").transform(rows)
rows = NGram(n=5, inputCol="words", outputCol="shingles").transform(rows)
rows = HashingTF(inputCol="shingles", outputCol="set", numFeatures=1 << 30, binary=True).transform(rows)
model = MinHashLSH(inputCol="set", outputCol="hashes", numHashTables=tables, seed=1).fit(rows)
# The join reads its input twice and carries every column, so it gets only these, computed once.
hashed = model.transform(rows).select("id", "set", "hashes").persist()
pairs = model.approxSimilarityJoin(hashed, hashed, 1 - threshold + 1e-9)
pairs = pairs.select(F.col("datasetA.id").alias("a"), F.col("datasetB.id").alias("b")).where("a < b")
pairs.write.csv(output, sep="\t")
