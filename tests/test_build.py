"""The build tools: what they make, when they skip, and how they fail."""

import shutil
import struct
import subprocess
from zipfile import ZIP_STORED, ZipFile

import pytest
from pyaxmlparser import APK

from scripts.build import products
from scripts.build.dex import build_dex_jar
from scripts.build.stamps import fingerprint, refresh
from scripts.build.tools import BuildError


def test_a_fingerprint_follows_names_and_content_but_not_place(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir()
    (first / "a").write_text("1")
    shutil.copytree(first, second)
    assert fingerprint([first]) == fingerprint([second])
    (second / "a").rename(second / "b")
    assert fingerprint([first]) != fingerprint([second])
    (first / "a").unlink()
    (first / "b").write_text("2")
    assert fingerprint([first]) != fingerprint([second])


def test_a_product_is_remade_only_when_stale_missing_or_half_made(tmp_path):
    source, product = tmp_path / "source", tmp_path / "product"

    def remade():
        return refresh(product, [source], lambda: shutil.copy(source, product))

    def fail():
        product.write_text("half")
        raise BuildError

    source.write_text("1")
    assert [remade(), remade()] == [True, False]
    source.write_text("2")
    assert [remade(), remade()] == [True, False]
    product.unlink()
    with pytest.raises(BuildError):
        refresh(product, [source], fail)
    assert remade()


def test_the_demo_is_packed_as_a_phone_requires():
    path = products.build("demo")
    apk = APK(str(path))
    assert (apk.package, apk.get_min_sdk_version()) == ("dev.droidconc.demo", "21")
    assert apk.get_main_activity() == "dev.droidconc.demo.BookingActivity"
    assert apk.is_signed_v1()
    assert apk.is_signed_v2()
    with ZipFile(path) as archive:
        table = archive.getinfo("resources.arsc")
    # Android 11 and later map the resource table in place.
    name_length, extra_length = struct.unpack_from("<HH", path.read_bytes(), table.header_offset + 26)
    assert table.compress_type == ZIP_STORED
    assert (table.header_offset + 30 + name_length + extra_length) % 4 == 0


def test_smali_is_kept_as_written(build_dex):
    with ZipFile(build_dex("mixed")) as jar:
        assert bytes.fromhex("0000 2a00 0300 0000 1b00") in jar.read("classes.dex")  # nop, goto/32, const-string/jumbo


@pytest.mark.parametrize("r8", [False, True], ids=["d8", "r8"])
def test_java_and_smali_run_together_on_art(art, build_dex, r8):
    jar = build_dex("mixed", r8=r8)
    result = subprocess.run(
        [art / "bin/art", jar, "Mixed", "b", "a"], capture_output=True, text=True, timeout=60, check=True
    )
    assert result.stdout == "[b, a] sorts to [a, b], says smali\n"
    with ZipFile(jar) as archive:
        assert (b"neverCalled" in archive.read("classes.dex")) != r8


@pytest.mark.parametrize(("name", "source"), [("Bad.java", "class Bad { int x = ; }"), ("Bad.smali", ".class oops")])
def test_a_syntax_error_names_its_file(tmp_path, name, source):
    (tmp_path / name).write_text(source)
    with pytest.raises(BuildError, match=name):
        build_dex_jar(tmp_path, tmp_path)
