"""Prints a Unity or GameMaker file as JSON, as read by parsers that share nothing with ours."""

import json
import sys
from pathlib import Path

import json5
import yaml

path = Path(sys.argv[1])
text = path.read_text(encoding="utf-8-sig")
if path.suffix == ".yy":
    print(json.dumps(json5.loads(text)))
else:
    # Unity declares its tag once, where YAML wants that before every document.
    lines = ["---" if line.startswith("--- ") else line for line in text.splitlines() if not line.startswith("%")]
    print(json.dumps(list(yaml.safe_load_all("\n".join(lines)))))
