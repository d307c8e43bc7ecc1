"""The GitHub Action. Its step is run here as GitHub's runner would run it."""

import json
import re
import shutil
from pathlib import Path

import yaml

import conda_forge
from program import EXECUTABLE, run
from shell import execute
from toolchain import EXAMPLES, ROOT, code_object

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(inputs, exit):
    assert inputs.keys() <= ACTION["inputs"].keys()
    inputs = {"program": str(EXECUTABLE)} | inputs
    [step] = ACTION["runs"]["steps"]
    assert "${{" not in step["run"]
    variables = {name: re.sub(r"\${{ inputs\.(\S+) }}", lambda use: inputs.get(use[1], ""), value)
                 for name, value in step["env"].items()}
    variables |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": "summary.md"}
    return execute(step["shell"], "-eo", "pipefail", "-c", step["run"], env=variables, exit=exit)


def test_a_finding_fails_the_step_and_reaches_log_summary_and_sarif():
    code_object("k.hsaco", name="hungry", vgprs=200)
    run_action({"paths": "k.hsaco", "min-waves": "2", "max-spills": "0"}, exit=0)
    log = run_action({"paths": "k.hsaco", "min-waves": "3", "sarif-file": "out.sarif"}, exit=1)
    assert "hungry" in log and "hungry" in Path("summary.md").read_text()
    [result] = json.loads(Path("out.sarif").read_text())["runs"][0]["results"]
    assert result["ruleId"] == "min_waves"


def test_baseline_configuration_and_arguments_are_passed_on():
    run(code_object("old", vgprs=64), "-o", "old.json")
    code_object("new", vgprs=65)
    Path("rules.toml").write_text("[[kernel]]\nmax_vgprs = 64\n")
    assert "regression" in run_action({"paths": "new", "baseline": "old.json"}, exit=1)
    assert "max_vgprs" in run_action({"paths": "new", "config": "rules.toml"}, exit=1)
    assert "max_sgprs" in run_action({"paths": "new", "arguments": "--max-sgprs\n1\n"}, exit=1)
    assert "forbid" in run_action({"paths": "old.json", "forbid": "all"}, exit=1)


def test_inputs_stay_text():
    names = ["--help", "a b", "$(touch made)", "*"]
    for index, name in enumerate(names):
        code_object("k.hsaco", name=f"kernel{index}", vgprs=200).rename(name)
    log = run_action({"paths": "\n".join(names) + "\r\n\n", "min-waves": "3"}, exit=1)
    assert sorted(re.findall(r"^kernel\d", log, re.M)) == [f"kernel{i}" for i in range(4)]
    assert not Path("made").exists()


def test_a_kernels_name_is_no_workflow_command():
    code_object("k.hsaco", name="::error::", vgprs=200)
    log = run_action({"paths": "k.hsaco", "min-waves": "3"}, exit=1)
    assert re.fullmatch(r"::stop-commands::(\w+)\n.*::error::.*\n::\1::\n", log, re.S)


def test_it_cannot_pass_without_kernels():
    run_action({"paths": ""}, exit=2)
    run_action({"paths": "missing"}, exit=3)
    run_action({"paths": "missing", "program": "./no-such-program"}, exit=127)


def test_the_example_workflow_passes_actionlint():
    actionlint = conda_forge.program("actionlint")
    execute("git", "init")
    for folder, file in [(".github/workflows", EXAMPLES / "workflow.yml"),
                         ("third_party/gfxocc", ROOT / "action.yml")]:
        Path(folder).mkdir(parents=True)
        shutil.copy(file, folder)
    execute(actionlint)

    # It does hold the workflow against the action's inputs.
    workflow = Path(".github/workflows/workflow.yml")
    workflow.write_text(workflow.read_text().replace("min-waves", "min-wave"))
    assert '"min-wave" is not defined' in execute(actionlint, exit=1)
