import hashlib

from tests.support.site import Site


def test_default_export_is_completed_qrels_and_repeats_its_bytes(tmp_path, track):
    judged = track.qrels.read_text().splitlines()[::4]
    (tmp_path / "judged.txt").write_text("\n".join(judged))
    with Site(tmp_path) as site:
        site.run("create", "mills", *track.arguments, "--qrels", tmp_path / "judged.txt")

        exported = site.run("export", "mills")

        assert exported == site.run("export", "mills", "--format", "completed-qrels")
    assert {line for line in exported.splitlines() if " E " not in line} == set(judged)
    assert exported.count(" E ") > len(judged)


def test_export_and_release_need_no_server_and_repeat_their_bytes(tmp_path, track):
    with Site(tmp_path) as site:
        site.run("create", "Tide mills", *track.arguments, "--qrels", track.qrels)

        exported = site.run("export", "Tide mills", "--format", "qrels")
        refused = site.attempt("export", "Tide mills", "--format", "prels", "-o", "prels.txt")
        printed = [site.run("release", "Tide mills") for _ in range(2)]

    assert sorted(exported.splitlines()) == sorted(track.qrels.read_text().splitlines())
    assert refused.returncode == 1
    assert "draws no random sample" in refused.stderr
    assert not (tmp_path / "prels.txt").exists()
    checksum = hashlib.sha256((tmp_path / "tide-mills-release-1.zip").read_bytes()).hexdigest()
    assert printed == [f"{checksum}  tide-mills-release-1.zip\n"] * 2
