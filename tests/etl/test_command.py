"""`sync_uex`, as a user meets it."""

import json
import shlex
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from catalog.models import Commodity, Company
from devkit.folders import read_world, write_world
from devkit.uex_server import Answer, envelope
from etl.models import Mapping, Run
from etl.sample import WORLD, holds_sample
from etl.steps import STEPS, UnknownStepError, step_named
from tests.etl.records import many, named, world
from tests.support.tables import current_ids, current_rows, row


@pytest.fixture
def command(db):
    def run(*arguments):
        out, err, code = StringIO(), StringIO(), 0
        try:
            call_command("sync_uex", *map(str, arguments), stdout=out, stderr=err)
        except SystemExit as exit:
            code = exit.code
        return code, out.getvalue(), err.getvalue()

    return run


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *(
            (typed, "planets")
            for typed in ("planets", "planets-sync", " Planet ", "station_planets")
        ),
        *((typed, "space-stations") for typed in ("space_stations", "Space Stations")),
        ("poi", "pois"),
        ("orbits_distances", "orbit-distances"),
    ],
)
def test_step_names_are_forgiving(typed, name):
    assert step_named(typed).name == f"{name}-sync"


def test_a_wrong_step_gets_a_suggestion():
    with pytest.raises(UnknownStepError, match="Did you mean planets-sync"):
        step_named("plnets")


def test_list_shows_every_step_and_syncs_nothing(command):
    assert all(name in command("--list")[1] for name in STEPS)
    listed = json.loads(command("--list", "--json")[1])["steps"]
    assert [step["name"] for step in listed] == [*STEPS]
    assert not Run.objects.exists()


def test_json_is_all_that_is_printed_and_warnings_exit_0(command, tmp_path):
    write_world(tmp_path, {"companies": [named(1), {"id": 2}]})
    code, out, err = command("companies", "--from", tmp_path, "--json")
    report = json.loads(out)
    counts = {"created": 1, "updated": 0, "unchanged": 0, "skipped": 1, "warnings": 1}
    assert (code, err, report["status"]) == (0, "", "completed")
    assert report["steps"][0].items() >= (counts | {"name": "companies-sync"}).items()


def test_the_table_gives_counts_then_when_a_step_is_next_due(command, uex):
    uex.world = world()
    header, line, _ = command("companies")[1].splitlines()
    assert " ".join(header.split()) == "step created updated unchanged skipped warnings time"
    assert line.split()[:6] == ["companies-sync", "1", "0", "0", "0", "0"]
    assert "next due in 23" in command("companies")[1]


def test_a_missing_file_leaves_its_table_alone_and_says_so(command, tmp_path):
    command("--from", write_world(tmp_path / "all", world()))
    code, out, _ = command("--from", write_world(tmp_path / "one", {"factions": [named(1)]}))
    assert (code, current_ids(Company)) == (0, [1])
    assert "no companies.json" in out


@pytest.mark.parametrize("document", [[named(1, "Café")], envelope([named(1, "Café")])])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(command, tmp_path, document, encoding):
    folder = tmp_path / "My Recording (2)"
    folder.mkdir()
    text = f"\n {json.dumps(document, indent=2, ensure_ascii=False)} \n\n"
    (folder / "companies.json").write_text(text, encoding=encoding, newline="\r\n")
    assert command("--from", folder)[0] == 0
    assert row(Company).name == "Café"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"[\n// Mine\n]", "line 2"), (b'[{"name": "Caf\xe9"}]', "not UTF-8"), (b"", "valid JSON")],
)
def test_a_broken_file_fails_its_step_and_names_the_cause(command, tmp_path, content, cause):
    (tmp_path / "companies.json").write_bytes(content)
    code, _, err = command("--from", tmp_path)
    assert code == 1
    assert "companies.json" in err
    assert cause in err


def test_a_wrong_folder_is_refused(command, tmp_path):
    with pytest.raises(CommandError, match="is not a folder"):
        command("--from", tmp_path / "nowhere")
    with pytest.raises(CommandError, match="holds no"):
        command("--from", tmp_path)


def test_an_outage_is_told_once_with_the_way_out(command):
    code, out, err = command()
    assert code == 1
    assert (out + err).count("cannot be reached") == (out + err).count("--sample") == 1
    assert not any(current_rows().values())


def test_a_recording_replays_to_the_same_tables(command, uex, tmp_path):
    uex.world = world() | {"game_versions": {"live": "9.1"}}
    uex.world["terminals"][0] |= {"screenshot_author": "hidden", "contact_url": "hidden"}
    command()
    command("--record", tmp_path / "new" / "folder")
    assert not any("hidden" in path.read_text() for path in tmp_path.rglob("*.json"))
    steps = json.loads(command("--from", tmp_path / "new" / "folder", "--json")[1])["steps"]
    assert all(step["unchanged"] for step in steps)
    assert not any(step["created"] + step["updated"] + step["retired"] for step in steps)


def test_a_recording_keeps_its_good_files_and_says_what_it_lacks(command, uex, tmp_path):
    uex.world = world()
    assert command("--record", tmp_path)[::2] == (0, "")
    good = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    uex.world["vehicles"] = []
    uex.always("factions", Answer(code=403))
    (tmp_path / "factions.json").unlink()
    Mapping.objects.create(step_name="moons-sync", uex_id=1, key="code", value="PIP")

    for said in (command("--record", tmp_path)[2], command("--from", tmp_path)[2]):
        assert "Missing from the recording: factions.json." in said
        assert "Left from an earlier recording: vehicles.json." in said
        assert "without the mappings" in said
    assert (tmp_path / "vehicles.json").read_bytes() == good["vehicles.json"]

    uex.world, uex.faults = world(), {}
    Mapping.objects.all().delete()
    command("--record", tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == good


def test_a_hold_exits_1_and_says_how_to_let_it_through(command, tmp_path):
    command("--from", write_world(tmp_path, {"companies": [named(1)]}))
    code, out, err = command("companies", "--from", write_world(tmp_path, {"companies": []}))
    assert (code, out.splitlines()[1].split()) == (1, ["companies-sync", "held"])
    assert f"sync_uex companies-sync --from {tmp_path} --allow-retire`" in err
    assert command("companies-sync", "--allow-retire", "--from", tmp_path)[0] == 0


def edited_sample():
    copy = read_world(WORLD)
    copy["commodities"][1]["name"] = "Edited"
    return copy


@pytest.mark.parametrize("endpoints", [edited_sample(), ["commodities"], ["fuel_prices_all"]])
def test_a_copy_of_the_sample_is_refused_over_real_data(command, preload, tmp_path, endpoints):
    preload(**world())
    copy = write_world(tmp_path / "copy", {name: edited_sample()[name] for name in endpoints})
    with pytest.raises(CommandError, match="holds real data"):
        command("--from", copy)
    assert row(Commodity).name == "Brightore"


def test_a_copy_of_the_sample_loads_as_the_sample_unless_it_is_mixed(command, tmp_path):
    mixed = write_world(tmp_path / "mixed", world() | {"items": edited_sample()["items"]})
    with pytest.raises(CommandError, match=r"the sample's invented items\.json"):
        command("--from", mixed)
    assert command("--from", write_world(tmp_path / "copy", edited_sample()))[0] == 0
    assert (holds_sample(), row(Commodity, 2).name) == (True, "Edited")


def test_a_dry_run_shows_changes_and_warnings_as_plain_text(command, tmp_path):
    command("--from", write_world(tmp_path, {"companies": [named(1, "Old")]}))
    write_world(tmp_path, {"companies": [named(1, "[red]New\x1b[2J"), {"id": 2}]})
    out = command("--from", tmp_path, "--dry-run")[1]
    assert "name 'Old' → '[red]New" in out
    assert "name is missing" in out
    assert "\x1b" not in out
    out = command("companies", "--from", tmp_path, "--dry-run", "--json")[1]
    [step] = json.loads(out)["steps"]
    assert step["changes"][0]["old_values"] == {"name": "Old"}
    assert row(Company).name == "Old"


def test_the_command_that_a_held_folder_prints_lets_that_folder_through(command, tmp_path):
    command("--from", write_world(tmp_path / "whole", {"companies": many(30)}))
    code, _, err = command("--from", write_world(tmp_path / "it's short", {"companies": many(9)}))
    assert (code, "dashboard" in err) == (1, False)
    printed = err.split("`")[1].partition(" sync_uex ")[2]
    assert command(*shlex.split(printed))[0] == 0
    assert len(current_ids(Company)) == 9
