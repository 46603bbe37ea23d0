"""Playing hand-ins with `gnumber sim`, and reading what each of them played."""

import io
import json
import textwrap
import zipfile

from harness import GNUMBER


def python_bot(number, before="", each_round="pass"):
    each_round = textwrap.indent(each_round, "    ")
    return f"import os, sys, time\n{before}\nfor line in sys.stdin:\n{each_round}\n    print({number}, flush=True)\n"


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for path, content in files.items():
            writer.writestr(path, content)
    return archive.getvalue()


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())


class Graded:
    """One league of all the hand-ins in `files`, unless `flags` say otherwise."""

    def __init__(self, lab, files, *flags, rounds=5, repeat=1, sandbox=True, source="in", **options):
        write(lab.folder / "in", files)
        record = lab.folder / "record.jsonl"
        flags = [
            *flags,
            "--rounds",
            rounds,
            "--repeat",
            repeat,
            "--record",
            record,
            *([] if sandbox else ["--no-sandbox"]),
        ]
        command = [GNUMBER, "sim", "--submissions", source, "--bot", "random", "--group-size", 12, "--numbers", 1]
        program = lab.start(*command, "--json", *flags, **options).ends()
        self.stderr, answer = program.stderr, json.loads(program.stdout)
        self.rows = {row["name"]: row for row in answer["rankings"]}
        self.problems = {
            row["name"]: row["problem"] for row in answer["rankings"] + answer["skipped"] if row.get("problem")
        }
        lines = [json.loads(line) for line in record.read_text().splitlines()]
        self.numbers = {
            row["name"]: [(line["numbers"][row["seat"]] or [None])[0] for line in lines if line["type"] == "result"]
            for row in lines[-1]["rankings"]
            if row["name"] != "random" and not row["name"].startswith("filler")
        }
