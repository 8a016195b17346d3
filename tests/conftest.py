import gc
import json
from functools import cache
from importlib import import_module

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from jsonschema import Draft202012Validator

from rootcall.cli.main import tune_process

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Or it would parse every loaded module for constants to try, and a test's examples would depend on the tests before it.
providers._get_local_constants = cache(Constants)

# As in the command. Importing the base class makes libraries' models lazy too.
tune_process()
import_module("rootcall.schema.base")

# Every new MCP client checks each output schema against the metaschema, which outlasts most tests. Once is enough.
_check_schema = Draft202012Validator.check_schema
_check_once = cache(lambda text: _check_schema(json.loads(text)))
Draft202012Validator.check_schema = staticmethod(lambda schema: _check_once(json.dumps(schema)))


def pytest_collection_finish():
    """What has been imported stays, so no collection of garbage need look at it again."""
    gc.freeze()
