"""The installed package is whole, and has kept up with the C headers."""

import inspect
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import tracesum
from tracesum import _errors, _options

HEADERS = Path(__file__).parents[2] / "include" / "tracesum"


def header(name):
    return re.sub(r"/\*.*?\*/", "", (HEADERS / name).read_text(), flags=re.DOTALL)


def fields_of_tsm_options():
    members = re.search(r"\{([^{]*)\} tsm_options;", header("options.h"))[1].split(";")[:-1]
    names = {re.search(r"\w+$", part)[0] for member in members if "(" not in member for part in member.split(",")}
    return names - {"size", "context"}


def test_the_extension_sets_every_option():
    assert set(_options.FIELD_TYPES) == fields_of_tsm_options()


def test_every_option_has_a_keyword():
    keywords = set(_options.Options.__annotations__)
    for module in (tracesum, tracesum.regions):
        for function in filter(inspect.isfunction, (getattr(module, name) for name in module.__all__)):
            keywords.update(inspect.signature(function).parameters)
    assert fields_of_tsm_options() - {_options.FIELD_OF_KEYWORD.get(word, word) for word in keywords} == set()


def test_every_question_has_a_function():
    questions = set(re.findall(r"tsm_(\w+)\([^)]*tsm_text_list paths", header("tracesum.h")))
    assert "stats" in questions
    assert questions - {*tracesum.__all__, *(f"regions_{name}" for name in tracesum.regions.__all__)} == set()


def test_every_status_has_an_exception():
    statuses = dict(re.findall(r"TSM_(\w+) = (\d+)", header("error.h")))
    assert set(_errors._BY_STATUS) == {int(n) for name, n in statuses.items() if name not in ("OK", "STOPPED")}


def test_the_program_is_on_the_path():
    assert shutil.which("tracesum") == str(Path(sys.prefix, "bin", "tracesum"))
    assert tracesum.__version__ == metadata.version("tracesum")
    assert tracesum.__version__ in subprocess.check_output(["tracesum", "--version"], text=True)
    assert Path(tracesum.__file__).with_name("py.typed").exists()


def test_the_program_finds_its_recorder(tmp_path):
    command = ["tracesum", "record", "-o", tmp_path / "out.tsrec", "--", "printenv", "OPENCL_LAYERS"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout.startswith(str(Path(sys.prefix).resolve())) or "without the OpenCL headers" in run.stderr


def test_the_extras_are_not_imported():
    script = "import sys, tracesum.dask; sys.exit(bool({'pandas', 'dask', 'distributed'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", script], check=True)
