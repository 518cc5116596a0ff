#!/usr/bin/env python3
"""Compares the demo's text of PDFs with that of `pdftotext -layout`, page by page.

Usage: compare.py PATH/TO/demo-bot FILE.pdf...
"""
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def lines(page):
    """Each line's words. Punctuation and the marks of direction are left out."""
    words = (re.findall(r"\w+", line) for line in unicodedata.normalize("NFKC", page).splitlines())
    return [tuple(line) for line in words if line]


def words(lines):
    return [word for line in lines for word in line]


def shared(ours, theirs):
    return (Counter(ours) & Counter(theirs)).total()


demo, *files = sys.argv[1:]
print("| File | Made by | Pages | Drawn too | Words | Same words | Same lines |\n|---|---|---|---|---|---|---|")
for file in files:
    pages = re.split(r"^\[Page \d+ of \d+.*\]$", output(demo, "open", file), flags=re.M)[1:]
    reference = output("pdftotext", "-layout", "-l", str(len(pages)), file, "-").split("\f")
    count = Counter()
    for page, expected in zip(pages, reference):
        text = re.search(r"^(`{3,})\n(.*?)\n\1$", page, flags=re.M | re.S)
        ours, theirs = lines(text[2] if text else ""), lines(expected)
        count.update(
            drawn=int("\n[image/" in page),
            words=len(words(theirs)),
            lines=len(theirs),
            same_words=shared(words(ours), words(theirs)),
            same_lines=shared(ours, theirs),
        )
    maker = re.search(r"^Producer: *(.*)", output("pdfinfo", file), flags=re.M)[1]
    shares = (f"{count['same_' + unit] / count[unit]:.1%}" for unit in ["words", "lines"])
    print("|", " | ".join(map(str, [Path(file).name, maker, len(pages), count["drawn"], count["words"], *shares])), "|")
