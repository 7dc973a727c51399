"""Lists datasketch's candidate pairs: minhash.py TEXTS.jsonl THRESHOLD..."""

import json
import re
import sys
import time
import unicodedata

from datasketch import MinHash, MinHashLSH

WORD = re.compile(r"[^\W_]+")


def shingles(text):
    words = WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    runs = zip(*(words[i:] for i in range(5))) if len(words) >= 5 else [words]
    return [run.encode() for run in set(map(" ".join, runs))]


with open(sys.argv[1], encoding="utf-8") as lines:
    texts = [json.loads(line)["text"] for line in lines]

began = time.perf_counter()
signatures = list(MinHash.generator(map(shingles, texts), num_perm=128))
signing = time.perf_counter() - began

for threshold in sys.argv[2:]:
    index = MinHashLSH(threshold=float(threshold), num_perm=128)
    began = time.perf_counter()
    pairs = []
    for later, signature in enumerate(signatures):
        pairs += [(earlier, later) for earlier in index.query(signature)]
        index.insert(later, signature)
    print(f"at{threshold}", signing + time.perf_counter() - began, file=sys.stderr)
    for pair in pairs:
        print(threshold, *pair)
