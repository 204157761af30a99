from program import refusal, run


def test_version():
    assert run("--version").stdout.startswith("topocert 0.")


def test_no_command():
    assert "--help" in refusal("")
