import json

from program import run
from toolchain import EXAMPLES, hip


def results(*flags):
    built = hip(EXAMPLES / "signal.hip", "k.co", *flags)
    log = json.loads(run("check", built, "--max-vgprs", 1, "-f", "sarif", exit=1).stdout)
    return log["runs"][0]["results"]


def test_the_hash_of_a_source_line_is_left_to_githubs_upload():
    """It hashes each result that has a line (github/codeql-action, src/fingerprints.ts)."""
    for at_line, at_binary in zip(results("-gline-tables-only"), results(), strict=True):
        assert "region" in at_line["locations"][0]["physicalLocation"]
        [(key, own)] = at_line["partialFingerprints"].items()
        assert key == "gfxoccFinding/v1"
        assert at_binary["partialFingerprints"] == {key: own, "primaryLocationLineHash": own}
