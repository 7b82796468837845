"""An app with splits opens the same in every form in which users have it."""

import shutil
import zipfile

import pytest

from droidconc.dex import apk, splits
from droidconc.dex.apk import open_apk
from droidconc.errors import InputError
from droidconc.runner.app import open_app
from scripts.build import products

LAYOUTS = {
    "app.apks": {
        "splits/base-master.apk": "base",
        "splits/base-master_2.apk": "base",
        "splits/feature-master.apk": "feature",
        "standalones/standalone-mdpi.apk": "other",
        "toc.pb": "junk",
    },
    "app.xapk": {"fixture.split.apk": "base", "config.apk": "feature", "manifest.json": "junk"},
    "APP.APKM": {"BASE.APK": "base", "../../split_feature.apk": "feature", "__MACOSX/._base.apk": "junk"},
}


@pytest.fixture(scope="module")
def parts(build_apk):
    names = {"base": "split-base", "feature": "split-feature", "other": "vault"}
    return {part: build_apk(name).read_bytes() for part, name in names.items()} | {"junk": b"junk"}


@pytest.fixture
def pack(parts, tmp_path, monkeypatch):
    monkeypatch.setattr(splits, "cached", lambda _, make: make(scratch))
    (scratch := tmp_path / "scratch").mkdir()

    def write(name, layout):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for member, part in layout.items():
                archive.writestr(member, parts[part])
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", LAYOUTS)
def test_an_archive_and_its_folder_are_the_same_app(pack, tmp_path, name):
    archive = pack(name, LAYOUTS[name])
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "folder")
    packed, unpacked = open_apk(archive), open_apk(tmp_path / "folder")
    assert packed.manifest.activities == ["fixture.split.Feature", "fixture.split.Main"]
    assert "Lfixture/split/Feature;" in packed.program.classes
    assert (packed.manifest, packed.sha256) == (unpacked.manifest, unpacked.sha256)
    assert all(file.is_relative_to(tmp_path / "scratch") for file in packed.files)


def test_the_sandbox_runs_a_splits_code_and_assets(pack):
    products.build("host")
    products.build("agent")
    with open_app(pack("app.xapk", LAYOUTS["app.xapk"])) as app:
        step = app.restart("off")
    assert step.activity == "fixture.split.Feature"
    assert "From the split" in [widget.text for widget in step.screen.windows[0].root.walk()]
    assert {branch.partition("(")[0] for branch in step.branches} == {"Lfixture/split/Feature;->onCreate"}


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({"base.apk": "base"}, "cannot run without its splits"),
        ({"feature.apk": "feature"}, "only a part of an app"),
        ({"a.apk": "base", "b.apk": "other"}, "different apps, a.apk and b.apk"),
        ({"a.apk": "base", "b.apk": "junk"}, r"^b.apk in \S+app.zip is not an APK"),
        ({"BundleConfig.pb": "junk", "base/dex/classes.dex": "junk"}, "bundletool build-apks"),
    ],
)
def test_what_is_no_whole_app_is_refused(pack, layout, cause):
    with pytest.raises(InputError, match=cause):
        open_apk(pack("app.zip", layout))


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no APK"):
        open_apk(tmp_path)


def test_a_packed_app_is_refused(build_apk, tmp_path):
    """A packer leaves the manifest, and puts its loader in the place of the code."""
    with (
        zipfile.ZipFile(build_apk("vault")) as app,
        zipfile.ZipFile(build_apk("split-feature")) as loader,
        zipfile.ZipFile(tmp_path / "packed.apk", "w") as packed,
    ):
        packed.writestr("AndroidManifest.xml", app.read("AndroidManifest.xml"))
        packed.writestr("classes.dex", loader.read("classes.dex"))
    with pytest.raises(InputError, match="is packed"):
        open_apk(tmp_path / "packed.apk")


def test_too_much_code_is_refused_unread(build_apk, tmp_path):
    with zipfile.ZipFile(shutil.copy(build_apk("vault"), tmp_path / "big.apk"), "a") as archive:
        archive.writestr("classes2.dex", b"")
        archive.getinfo("classes2.dex").file_size = apk.MAX_CODE_BYTES
    with pytest.raises(InputError, match="257 MiB, over the limit of 256 MiB"):
        open_apk(tmp_path / "big.apk")
