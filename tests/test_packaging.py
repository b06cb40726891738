import tomllib

from support import CHECKOUT


def test_every_subpackage_is_listed_for_the_wheel():
    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [
        file.parent for top in ("data", "kernels", "workflows") for file in (CHECKOUT / top).rglob("__init__.py")
    ]
    assert sorted(listed) == sorted(".".join(["lateen", *folder.relative_to(CHECKOUT).parts]) for folder in folders)
