import pytest
import yaml

from rootcall.files.bundled import trusted_yaml
from support.processes import ROOT

PACKAGES = [link.resolve() for link in sorted((ROOT / ".typing/rootcall").iterdir()) if link.is_dir()]


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
def test_the_fast_reader_reads_every_bundled_file_as_yaml_does(package):
    """If this fails, put the value in quotes, or spell it as in JSON."""
    for path in package.rglob("*.yaml"):
        if path.name != "template.yaml":  # it is copied, and never read
            assert repr(trusted_yaml(path.read_bytes())) == repr(yaml.load(path.read_bytes(), yaml.CSafeLoader)), path
