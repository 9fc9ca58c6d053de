import asyncio
import subprocess
from pathlib import Path

import pytest

import tickwise
import tickwise.aio

RACE = "setTimeout(() => console.log('timeout')); setImmediate(() => console.log('immediate'));"


def test_run_reads_a_script_of_several_files(client, tmp_path):
    (tmp_path / "main.js").write_text("console.log(require('./lib'), process.argv[2]); throw 1;")
    (tmp_path / "lib.js").write_bytes("\ufeffmodule.exports = 'é';\r\n".encode())

    run = client.run(tickwise.read_script(tmp_path / "main.js", [tmp_path / "lib.js"], argv=["x"]))

    assert (run.lines, run.exit_code) == (["é x"], 1)


@pytest.mark.parametrize("name", ["interval.json", "phases.yaml", "race.txtpb"])
def test_a_program_file_is_read_as_the_command_line_reads_it(client, name):
    path = Path(__file__).parents[3] / "examples" / name
    printed = subprocess.check_output(["tickwise", "run", path], text=True)
    assert printed
    assert client.run(path).stdout == printed
    with pytest.raises(tickwise.InvalidArgumentError, match="is a program"):
        tickwise.read_script(path)


def test_a_run_that_is_cut_short_raises_with_its_output(client):
    with pytest.raises(tickwise.UnfinishedError, match="net") as raised:
        client.run("console.log('before'); require('net').connect(1);")
    assert raised.value.partial.lines == ["before"]


def test_a_path_brings_its_packages(client, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/index.js").write_text("module.exports = 'linked';")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/lib").symlink_to("../lib")
    (tmp_path / "main.ts").write_text("console.log(require('lib') as string);")
    assert list(client.run(tmp_path / "main.ts").lines) == ["linked"]


def test_each_explored_order_is_replayed_by_its_witness(client):
    exploration = client.explore(RACE, profile="node18")

    assert exploration.complete
    assert sorted(order.lines[0] for order in exploration.orders) == ["immediate", "timeout"]
    for order in exploration.orders:
        assert client.run(RACE, profile="node18", witness=order.witness).lines == order.lines


def test_check_takes_output_as_it_was_saved(client):
    assert client.check(RACE, "\ufefftimeout\r\nimmediate").verdict == "possible"
    judgement = client.check(RACE, ["timeout", "timeout"])
    assert (judgement.verdict, judgement.possible_next_lines) == ("impossible", ["immediate"])


def test_check_finds_the_carriage_returns_that_a_script_prints(client):
    assert client.check("console.log('a\\r')", "a\r\n").verdict == "possible"
    assert client.check("console.log('a\\rb')", "a\rb\r\n").verdict == "possible"


def test_a_character_that_is_written_in_two_pieces_is_whole(client):
    script = """const euro = Buffer.from('€');
        process.stdout.write(euro.slice(0, 1));
        console.error('between');
        process.stdout.write(euro.slice(1));"""
    assert client.run(script).stdout == "€"


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (RACE, r"(?s)2 orders are possible.*timeout\n +immediate"),
        ("if (Math.random() > 2) console.log('never');", "cannot be ruled out"),
        ("throw new Error();", "exit code 1, not 0"),
    ],
)
def test_the_assertion_passes_nothing_but_one_sure_order(client, script, complaint):
    with pytest.raises(AssertionError, match=complaint):
        client.assert_single_order(script)


def test_prove_gives_a_counterexample_that_replays(client):
    racy = "let ok; setImmediate(() => (ok = true)); setTimeout(() => { if (!ok) throw 1; });"
    proof = client.prove(racy)
    assert (proof.verdict, client.prove(RACE).verdict) == ("refuted", "proved")
    assert client.run(racy, witness=proof.tests[0].counterexample.witness).exit_code == 1


def test_clock_values_can_be_ignored(client):
    script = "globalThis.stamp = Date.now(); console.log('stamped');"
    assert client.assert_single_order(script, ignore_clock_values=True) == ["stamped"]


def test_asyncio_has_the_same_calls():
    async def main():
        async with tickwise.aio.connect() as client:
            assert (await client.run("console.log(1)")).lines == ["1"]
            assert len((await client.explore(RACE)).orders) == 2
            assert (await client.check(RACE, "immediate\n")).verdict == "impossible"
            assert await client.assert_single_order("console.log(1)") == ["1"]
            assert "node24" in [profile.name for profile in await client.list_profiles()]

    asyncio.run(main())
