"""Every command, library call and editor request, in each in-place format, at each size, beside the peers."""

import argparse

from benchmarks import editor, scale

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--sizes", nargs="+", default=list(map(str, scale.SIZES)))
parser.add_argument("--formats", nargs="+", choices=scale.FILES, default=list(scale.FILES))
arguments = parser.parse_args()
for benchmark in (scale, editor):
    benchmark.main(["--sizes", *arguments.sizes, "--formats", *arguments.formats])
    print()
