import time

from scheduling.driver import modelled_seconds, plan, trial_jobs, write_study

from planted.scheduling.progress import Progress


def test_jobs_that_fail_alike_are_heard_once_but_a_new_cause_is_never_hidden(tmp_path, capsys):
    _, manifest = plan(path := write_study(tmp_path), tmp_path, shard_seconds=modelled_seconds(path) / 2)
    first, second, *_ = trial_jobs(manifest)
    progress = Progress(manifest, live=False)

    def heard(job, log):
        manifest.file(job, "log").write_text(log)
        progress.failed(job)
        return capsys.readouterr().err.partition("\n")[0]

    assert [heard(first, "late"), heard(second, "late too"), heard(first, "late")] == ["late", "", ""]
    assert heard(first, "a bug") == "a bug"
    manifest.file(first, "done").touch()
    assert "ended with no message" in heard(second, "")


def test_the_bar_follows_the_trials_however_cheap_they_were_thought_to_be(tmp_path, capsys):
    _, manifest = plan(write_study(tmp_path), tmp_path)
    manifest.file("trials-0", "done").touch()
    Progress(manifest, live=False, began=time.monotonic() - 60).update()
    assert capsys.readouterr().err.startswith(" 91% |")
