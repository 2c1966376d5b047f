import queue
import threading
from contextlib import contextmanager

import pytest

from stormgen.base.errors import Place, StormgenError
from stormgen.base.watch import Dependencies, watch


@contextmanager
def watching(root, rebuild):
    """Yields a queue of what each run gave: `rebuild`'s result, or its error's message."""
    results, stop = queue.Queue(), threading.Event()
    thread = threading.Thread(
        target=watch,
        args=(lambda used: results.put(rebuild(used)), root),
        kwargs={"report": lambda error: results.put(error.message), "stop": stop},
    )
    thread.start()
    try:
        yield results
    finally:
        stop.set()
        thread.join()


def expect(results, wanted):
    """One save can be seen as several changes, so other results may come first."""
    while results.get(timeout=10) != wanted:
        pass


def expect_quiet(results):
    with pytest.raises(queue.Empty):
        for _ in range(3):
            results.get(timeout=0.4)


def reader(path):
    def rebuild(used):
        if not path.is_file():
            raise StormgenError("missing")
        used.read([path])
        if (content := path.read_bytes()) == b"bad":
            raise StormgenError("syntax", Place(str(path), 1))
        return content

    return rebuild


def test_saves_in_place_and_by_renaming_are_seen_even_outside_the_project(tmp_path):
    root, source = tmp_path / "project", tmp_path / "ライブラリ.lua"
    root.mkdir()
    source.write_bytes(b"first")
    with watching(root, reader(source)) as results:
        expect(results, b"first")
        for content in (b"renamed", b"renamed again"):
            (tmp_path / "swap").write_bytes(content)
            (tmp_path / "swap").replace(source)
            expect(results, content)
        source.write_bytes(b"bad")
        expect(results, "syntax")
        source.write_bytes(b"mended")
        expect(results, b"mended")


def test_a_module_that_was_missing_is_seen_when_it_appears(tmp_path):
    module = tmp_path / "util" / "deep" / "scale.lua"
    with watching(tmp_path, reader(module)) as results:
        expect(results, "missing")
        for _ in range(2):
            module.parent.mkdir(parents=True)
            module.write_bytes(b"here")
            expect(results, b"here")
            module.unlink()
            module.parent.rmdir()
            expect(results, "missing")


def test_a_change_is_seen_whichever_way_the_system_spells_the_name(tmp_path):
    used = Dependencies()
    used.read([tmp_path / "SRC/\N{KATAKANA LETTER GA}.lua"])
    used.wrote(tmp_path / "OUT/a.lua")
    assert used.include(tmp_path / "src/\N{KATAKANA LETTER KA}\u3099.lua")
    assert used.include(tmp_path / "src")
    assert not used.include(tmp_path / "src/other.lua")
    used.any_source = True
    assert not used.include(tmp_path / "out/a.lua")


def test_a_save_during_the_first_build_is_not_lost(tmp_path):
    source = tmp_path / "main.lua"
    source.write_bytes(b"old")

    def slow(used):
        content = reader(source)(used)
        if content == b"old":
            source.write_bytes(b"new")
        return content

    with watching(tmp_path, slow) as results:
        expect(results, b"new")


def test_its_own_outputs_start_no_build_even_while_it_fails(tmp_path):
    source, output = tmp_path / "main.lua", tmp_path / "out" / "main.lua"
    source.write_bytes(b"bad")

    def rebuild(used):
        used.wrote(output)
        output.parent.mkdir(exist_ok=True)
        output.write_bytes(b"built")
        return reader(source)(used)

    with watching(tmp_path, rebuild) as results:
        expect(results, "syntax")
        expect_quiet(results)
        source.write_bytes(b"bad")
        expect(results, "syntax")
        expect_quiet(results)
